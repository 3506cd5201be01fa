"use strict";

// Plays the batches of a plot. Users' text only ever reaches the page through textContent.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const plot = document.querySelector("svg");
const rows = [...plot.querySelectorAll(".row")];
const lastStep = data.steps.length - 1;
const hint = `Point at a ${data.crowded ? "dropped " : ""}row to see what became of it. The arrow keys step through the batches.`;

let current = lastStep;
let timer = null;

function addBelowRows(name, attributes) {
  const shape = document.createElementNS(plot.namespaceURI, name);
  for (const [attribute, value] of Object.entries(attributes)) shape.setAttribute(attribute, value);
  return plot.insertBefore(shape, rows[0] ?? null);
}

const curtain = addBelowRows("rect", { class: "curtain", y: data.top, height: data.bottom - data.top - 1 });
const cursor = addBelowRows("line", { class: "cursor", y1: data.top, y2: data.bottom });

function tableRow(cells, cellName, className) {
  const row = document.createElement("tr");
  row.className = className;
  for (const text of cells) row.appendChild(document.createElement(cellName)).textContent = text;
  return row;
}

// The table as this step leaves it, with the rows that it changed or removed marked.
function tableAt(step) {
  const before = new Map();
  for (const { changes } of data.sampled ? [] : data.steps.slice(0, step)) {
    for (const [rank, cells] of changes) before.set(rank, cells);
  }
  const after = new Map([...before, ...data.steps[step].changes]);
  return [...after]
    .sort(([a], [b]) => a - b)
    .filter(([rank, cells]) => cells ?? before.get(rank))
    .map(([rank, cells]) => {
      if (cells === null) return tableRow(before.get(rank), "td", "removed");
      return tableRow(cells, "td", JSON.stringify(cells) === JSON.stringify(before.get(rank)) ? "" : "changed");
    });
}

function show(step) {
  current = Math.max(0, Math.min(step, lastStep));
  const { x, label } = data.steps[current];
  const edge = current === lastStep ? data.right + 2 : x + 2;
  curtain.setAttribute("x", edge);
  curtain.setAttribute("width", data.right + 2 - edge);
  cursor.setAttribute("x1", x);
  cursor.setAttribute("x2", x);
  for (const row of rows) row.classList.toggle("future", Number(row.dataset.x) > x);

  byId("slider").value = current;
  byId("back").disabled = current === 0;
  byId("next").disabled = current === lastStep;
  byId("status").textContent = label;
  document.querySelector("tbody").replaceChildren(...tableAt(current));
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function play() {
  const wholeShow = 15000;
  if (current === lastStep) show(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => {
    show(current + 1);
    if (current === lastStep) pause();
  }, Math.max(40, Math.min(900, wholeShow / data.steps.length)));
}

function goTo(step) {
  pause();
  show(step);
}

function explain(row) {
  byId("explanation").textContent = row ? row.querySelector("title").textContent : hint;
  byId("explanation").classList.toggle("active", Boolean(row));
}

byId("back").addEventListener("click", () => goTo(current - 1));
byId("next").addEventListener("click", () => goTo(current + 1));
byId("play").addEventListener("click", () => (timer === null ? play() : pause()));
byId("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));
document.addEventListener("keydown", (event) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (move && event.target !== byId("slider")) goTo(current + move);
});
for (const row of rows) row.addEventListener("pointerover", () => explain(row));

byId("slider").max = lastStep;
byId("caption").textContent = data.sampled ? "Some of the results sent in this step" : "The result table";
document.querySelector("thead").replaceChildren(tableRow(data.columns, "th", ""));
explain(null);
show(lastStep);
