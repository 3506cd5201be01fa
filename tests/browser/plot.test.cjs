// Drives the page that `windowcli plot` writes. Screenshots go to build/screenshots.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const root = path.resolve(__dirname, "../..");
const folder = path.join(root, "build/screenshots");
const logs = fs.readFileSync(path.join(root, "testdata/logs.md"), "utf8");

function windowcli(input, ...args) {
  return execFileSync(path.join(root, "build/release/windowcli"), [...args, "--quiet"], { input, encoding: "utf8" });
}

// Opens the plot, lets `check` look at it, and fails if the page had an error or asked for anything else.
async function withPlot(file, input, flags, check) {
  fs.mkdirSync(folder, { recursive: true });
  const plot = path.join(folder, file);
  windowcli(input, "plot", ...flags, "-o", plot);
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage({ viewport: file.endsWith(".svg") ? { width: 860, height: 520 } : { width: 1340, height: 740 } });
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => problems.push(message.text()));
    page.on("request", (request) => request.url() === pathToFileURL(plot).href || problems.push(request.url()));
    await page.goto(pathToFileURL(plot).href);
    await check(page, plot);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${plot}-${colorScheme}.png` });
    }
    assert.deepEqual(problems, []);
  } finally {
    await browser.close();
  }
}

const shownRows = (page) =>
  page.$$eval("tbody tr:not(.removed)", (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(",")));

function traffic(rows, keys) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const lines = ["event_time,city,__time__"];
  for (let i = 0; i < rows; i += 1) {
    const arrival = Math.round((i * 600000) / rows);
    const lateness = random() < 0.2 ? Math.round(-25000 * Math.log(random())) : 0;
    const time = (ms) => new Date(Date.UTC(2024, 4, 1, 10) + ms).toISOString();
    lines.push([time(arrival - lateness), keys[Math.floor(random() * keys.length)], time(arrival)].join(","));
  }
  return lines.join("\n");
}

test("each step shows the table that the stream has summed to by then", async () => {
  for (const [file, flags] of [
    ["small.html", ["--sliding", "10,4", "--cutoff", "4"]],
    ["sessions.html", ["--session", "5"]],
  ]) {
    const stream = windowcli(logs, "replay", ...flags, "--stream", "--format", "csv").trim().split("\n").slice(1);
    await withPlot(file, logs, flags, async (page) => {
      await page.locator("#slider").fill("0");
      for (const batch of [362, 368, 370, 372, 374, 382, 392, 396, 410]) {
        const table = new Set();
        for (const [start, end, count, time, diff] of stream.map((line) => line.split(","))) {
          if (Number(time) <= batch) table[diff === "1" ? "add" : "delete"]([start, end, count].join(","));
        }
        assert.match(await page.textContent("#status"), new RegExp(`^Batch ${batch} `));
        assert.deepEqual(await shownRows(page), [...table].sort());
        await page.click("#next");
      }
      assert.equal(await page.textContent("#status"), "End of input");
      await page.click("#back");
      await page.keyboard.press("ArrowLeft");
      assert.match(await page.textContent("#status"), /^Batch 396 /);
    });
  }
});

test("play runs to the end, and pointing at a row explains it", async () => {
  await withPlot("keyed.html", traffic(70, ["Oslo", "Köln"]), ["--engine", "flink", "--tumbling", "1m", "--cutoff", "15s", "--key", "city"], async (page) => {
    await page.clock.install();
    await page.click("#play");
    assert.equal(await page.textContent("#play"), "Pause");
    await page.clock.runFor(60000);
    assert.equal(await page.textContent("#status"), "End of input");
    assert.equal(await page.textContent("#play"), "Play");
    await page.locator(".row.dropped").first().hover();
    assert.match(await page.textContent("#explanation"), /^line \d+ .* is too late for .* would keep it\.$/);
  });
});

test("a crowd is drawn as densities, with its drops marked", async () => {
  await withPlot("crowded.html", traffic(60000, ["a"]), ["--engine", "flink", "--tumbling", "1m", "--lag", "90s"], async (page, plot) => {
    assert.ok((await page.locator(".density").count()) > 0);
    assert.ok((await page.locator(".small.dropped").count()) > 0);
    assert.ok(fs.statSync(plot).size < 2e6);
  });
});

test("hostile cells stay text", async () => {
  const cells = ["</script><script>alert(1)</script>", "]]><img src=x>", "{{script}}", "\u001b[31m&amp;"];
  const input = ["event_time,<b>key</b>", ...cells.map((cell, i) => `${i},${cell}`)].join("\n");
  for (const file of ["hostile.html", "hostile.svg"]) {
    await withPlot(file, input, ["--session", "5", "--key", "<b>key</b>"], async (page) => {
      assert.equal(await page.locator("img, b, parsererror").count(), 0);
      assert.equal(await page.locator(".row").count(), cells.length);
      assert.ok((await page.locator(".row title").first().textContent()).includes(cells[0]));
      if (file.endsWith(".html")) assert.equal((await shownRows(page))[0], `0,0,${cells[0]},1`);
    });
  }
});

test("the picture follows the reader's colour scheme", async () => {
  await withPlot("small.svg", logs, ["--sliding", "10,4", "--cutoff", "4"], async (page) => {
    const paper = () => page.$eval(".paper", (shape) => getComputedStyle(shape).fill);
    const light = await paper();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await paper(), light);
  });
});
