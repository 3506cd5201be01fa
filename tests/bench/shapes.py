"""Runs every command on each kind of job and on awkward inputs, at n and 10n rows, under a cap on memory.

It prints how CPU time and memory grow, and marks what grows over 15 times, unless the output does too.
What is over is measured again from 5n rows: a job's state outgrows the processor's cache only once.
Each WORD must be in a run's name, as in `median stream`; the default is all runs. Exits 1 if any is marked.
"""

import argparse
import json
import random
import resource
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from shutil import rmtree

MOST_GROWTH = 15
CAP_KIB = 3_000_000
CAP_SECONDS = 60

Row = tuple[int, int, int]  # event time, key and processing time
ROWS: dict[str, Callable[[int, int, random.Random], Row]] = {
    "many-keys": lambda i, n, dice: (1000 + 10 * i - dice.randrange(300), i, i // 50),
    "hot-key": lambda i, n, dice: (1000 + 10 * i - dice.randrange(300), 0, i // 50),
    "reversed": lambda i, n, dice: (10 * (n - i), i % 3, i // 50),
    "shuffled": lambda i, n, dice: (dice.randrange(10 * n), i % 3, i // 50),
    "row-by-row": lambda i, n, dice: (1000 + 10 * i - dice.randrange(300), i % 3, i),
}
ORDERS_OF_RETRACTION = ["retracted-shuffled", "retracted-in-order", "retracted-alternately"]


def lines_of(shape: str, n: int) -> Iterator[str]:
    dice = random.Random(1)
    if shape == "sparse-json":
        # A third of the rows bring a new name, which keeps 10n within the limit on columns.
        for i in range(n):
            row = {"event_time": 10 * i, "key": "k", "value": i, "__time__": 2 * (i // 50), "__diff__": 1}
            yield json.dumps({**row, "m": {f"u{i // 3}": 1}})
    elif shape in ROWS:
        yield "event_time,key,value,__time__"
        for i in range(n):
            time, key, batch = ROWS[shape](i, n, dice)
            yield f"{time},k{key},{dice.randrange(n)},{2 * batch}"
    else:
        rows = [f"{10 * i},k,{dice.randrange(n)}" for i in range(n // 2)]
        yield "event_time,key,value,__time__,__diff__"
        yield from (f"{row},0,1" for row in rows)
        if shape == "retracted-shuffled":
            dice.shuffle(rows)
        if shape == "retracted-alternately":
            rows = rows[1::2] + rows[::2]
        yield from (f"{row},{2 + 2 * i},-1" for i, row in enumerate(rows))


FOREVER = 10**9
BEAM = "--engine beam --lag 100 --cutoff 500"
PANES = "AfterWatermark(early=AfterAny(AfterCount(5), AfterProcessingTime(20)), late=AfterCount(1))"
WINDOWS = {
    "tumbling": "--tumbling 100 --cutoff 100",
    "never-closed": "--tumbling 100",
    "one-window": f"--tumbling {FOREVER}",
    "sliding": "--engine flink --sliding 400,100 --lag 100 --cutoff 100",
    "delayed": "--engine pathway --sliding 400,100 --delay 200 --cutoff 100 --no-keep-results",
    "cumulate": "--engine flink-sql --cumulate 400,100 --lag 100",
    "sessions": "--engine flink --session 12 --lag 100 --cutoff 100",
    "one-session": "--session 1000",
    "kafka-sessions": "--engine kafka-streams --session 25 --cutoff 100",
    "row-gaps": "--engine spark --session 'value % 40 + 1' --lag 100",
    "time-difference": "--engine kafka-streams --time-difference 40 --cutoff 100",
    "count-window": "--engine flink --count-window 100,10",
    "partitions": "--engine flink --tumbling 100 --partition key --idle-timeout 10",
    "beam-panes": f"{BEAM} --sliding 400,100 --trigger '{PANES}'",
    "beam-sessions": f"{BEAM} --session 25 --trigger '{PANES}'",
    "beam-global": "--engine beam --global-window --trigger 'Repeatedly(AfterProcessingTime(10))'",
}
UNKEYED = {"lookback": "--engine streamsets --lookback 10 --when 'value % 10 = 0'"}
JOINS = {
    "join-flink": "--engine flink-sql --between 0,30 --lag 100",
    "join-outer": "--engine flink-sql --between 0,30 --lag 100 --how full",
    "join-kafka": "--engine kafka-streams --between 0,30 --cutoff 100 --how left",
    "join-spark": "--engine spark --between 0,30 --lag 100 --how left",
    "join-pathway": "--engine pathway --between 0,30",
    "join-windows": "--engine flink-sql --tumbling 30 --lag 100",
}

TABLE = """CREATE TABLE {} (event_time BIGINT, `key` STRING, `value` BIGINT,
  ts AS TO_TIMESTAMP_LTZ(event_time, 3),
WATERMARK FOR ts AS ts - INTERVAL '0.1' SECOND) WITH ('connector' = 'kafka');
"""
TUMBLE = "TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '1' SECOND)"
FEW_WORDS = "CAST(`value` % 5 AS STRING)"


def over(call: str, frame: str) -> str:
    return f"SELECT ts, {call} OVER (PARTITION BY `key` ORDER BY ts {frame} PRECEDING) AS x FROM a"


def ranked(partition: str, order: str, source: str, limit: int) -> str:
    number = f"ROW_NUMBER() OVER (PARTITION BY {partition} ORDER BY {order})"
    return f"SELECT `key`, `value` FROM (SELECT *, {number} AS r FROM {source}) WHERE r <= {limit}"


SUMS = (
    "(SELECT `value` % 1000000 AS g, `key`, SUM(`value`) AS `value` FROM a GROUP BY `value` % 1000000, `key`)"
)
SCRIPTS = {
    "sql-window": f"SELECT window_end, `key`, COUNT(DISTINCT `value`) AS n FROM {TUMBLE} "
    "GROUP BY window_start, window_end, `key`",
    "sql-window-top": ranked("window_start, window_end", "`value` DESC", TUMBLE, 3),
    "sql-group": "SELECT `key`, MAX(`value`) AS most, COUNT(DISTINCT `value`) AS n FROM a GROUP BY `key`",
    "sql-regroup": f"SELECT `key`, MIN(`value`) AS low, COUNT(DISTINCT `value`) FROM {SUMS} GROUP BY `key`",
    "sql-top": ranked("`key`", "`value` DESC", "a", 3),
    "sql-top-of-updates": ranked("`key`", "`value` DESC", SUMS, 3),
    "sql-deduplicate": ranked("`key`", "ts DESC", "a", 1),
    "sql-over-sum": over("SUM(`value`)", "ROWS 1000000"),
    "sql-over-distinct": over("COUNT(DISTINCT `value`)", "RANGE INTERVAL '1' DAY"),
    "sql-over-listagg": over(f"LISTAGG(DISTINCT {FEW_WORDS})", "ROWS 1000000"),
    "sql-over-unbounded": over(f"LISTAGG(DISTINCT {FEW_WORDS})", "ROWS UNBOUNDED"),
    "sql-join": "SELECT a.`key`, b.ts FROM a LEFT JOIN b ON a.`value` = b.`value`",
    "sql-interval-join": "SELECT a.`key`, b.`value` FROM a JOIN b ON a.`key` = b.`key` "
    "AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '0.03' SECOND",
}
SPARK_SCRIPT = """SELECT window.start, key, count(*) AS n
FROM (SELECT timestamp_millis(event_time) AS ts, key FROM a) GROUP BY window(ts, '1 second'), key"""

AGGREGATES = {
    "sums": ["sum(value)", "stddev(value)"],
    "extremes": ["max(value)", "range(value)", "argmin(key, value)", "first(value)"],
    "median": ["median(value)"],
    "distinct": ["mode(value)", "count_distinct(value)", "sum_distinct(value)"],
    "runs": ["longest_rising(value)", "longest_run(value % 2 = 0)"],
    "text": ["max(length(repeat(key, 1000)))"],
}

VIEWS = {"table": "replay --format csv", "stream": "replay --stream --format csv"}
COMMANDS = {
    **VIEWS,
    "firings": "replay --print firings --format csv",
    "dropped": "replay --print dropped --format csv",
    "records": "replay --print records --format csv",
    "golden": "replay --expect out/golden.md --update",
    "explain": "explain",
    "verdicts": "explain --format csv",
    "compare": "compare --with '--batch 7'",
    "tune": "tune",
    "diagnose": "diagnose",
    "picture": "plot -o out/plot.svg",
    "page": "plot -o out/plot.html",
    "export": "export -o out/project",
}


@dataclass(frozen=True)
class Run:
    job: str
    shape: str
    view: str
    flags: str  # in which {input} is the file, and {n} its rows

    @property
    def name(self) -> str:
        return f"{self.job}, {self.shape}, {self.view}"

    @property
    def has_quadratic_output(self) -> bool:
        """Each row lists its whole frame, or has a column for each name. So it needs fewer rows."""
        return self.view == "records" and (self.job.startswith("sql-over") or self.shape == "sparse-json")


def all_runs() -> Iterator[Run]:
    jobs = {name: f"{{input}} --key key --agg 'sum(value)' {flags}" for name, flags in WINDOWS.items()}
    jobs |= {name: f"{{input}} {flags}" for name, flags in UNKEYED.items()}
    jobs |= {name: f"{{input}} --join {{input}} --on key {flags}" for name, flags in JOINS.items()}
    for name, query in SCRIPTS.items():
        jobs[name] = f"--sql {name}.sql --table a={{input}}" + (
            " --table b={input}" if "JOIN" in query else ""
        )
    jobs["sql-spark"] = "--engine spark --emit updates --sql sql-spark.sql --table a={input}"
    for job, flags in jobs.items():
        shapes = list(ROWS)
        shapes += ORDERS_OF_RETRACTION[:1] if job in ("never-closed", "one-window", "one-session") else []
        shapes += ["sparse-json"] if job in ("tumbling", "sql-window", "sql-spark") else []
        yield from (Run(job, shape, view, flags) for shape in shapes for view in COMMANDS)

    for family, calls in AGGREGATES.items():
        flags = "{input} " + " ".join(f"--agg '{call}'" for call in calls)
        for view in VIEWS:
            for shape in ["row-by-row", "reversed", "shuffled", *ORDERS_OF_RETRACTION]:
                yield Run(f"{family} in one window", shape, view, f"{flags} --tumbling {FOREVER}")
                yield Run(f"{family} in sessions", shape, view, f"{flags} --session 15")
            yield Run(
                f"{family} of n rows", "hot-key", view, f"{flags} --engine flink --count-window {{n}},1"
            )
        for shape in ("hot-key", "shuffled"):
            yield Run(f"{family} sliding over n", shape, "table", f"{flags} --sliding {{n}},10")


@dataclass(frozen=True)
class Cost:
    seconds: float
    mib: float
    output: int
    failure: str
    is_refusal: bool


@dataclass(frozen=True)
class Growth:
    small: Cost
    large: Cost

    @property
    def time(self) -> float:
        return self.large.seconds / self.small.seconds

    @property
    def memory(self) -> float:
        return self.large.mib / self.small.mib

    @property
    def output(self) -> float:
        return self.large.output / max(self.small.output, 1)

    @property
    def is_too_steep(self) -> bool:
        return not self.large.failure and max(self.time, self.memory) > MOST_GROWTH >= self.output

    @property
    def remark(self) -> str:
        """In bold if it is a mark."""
        if self.large.failure or self.is_too_steep:
            return f"**{self.large.failure or 'too steep'}**"
        is_over = max(self.time, self.memory) > MOST_GROWTH
        return f"the output grows {self.output:.0f} times" if is_over else ""


def seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Bench:
    binary: Path
    folder: Path

    def write_scripts(self) -> None:
        for name, query in SCRIPTS.items():
            tables = TABLE.format("a") + (TABLE.format("b") if "JOIN" in query else "")
            (self.folder / f"{name}.sql").write_text(f"{tables}{query};\n")
        (self.folder / "sql-spark.sql").write_text(SPARK_SCRIPT)

    def input(self, shape: str, n: int) -> str:
        path = self.folder / f"{shape}-{n}"
        if not path.exists():
            path.write_text("".join(f"{line}\n" for line in lines_of(shape, n)))
        return path.name

    def measure(self, run: Run, n: int) -> Cost:
        out = self.folder / "out"
        rmtree(out, ignore_errors=True)
        out.mkdir()
        flags = run.flags.format(input=self.input(run.shape, n), n=n)
        command = f"{shlex.quote(str(self.binary))} {COMMANDS[run.view]} {flags} --threads 1 --quiet"
        # Only `time` tells the peak of a child apart from that of the process that started it.
        timed = f"/usr/bin/time --quiet --format=%M --output=peak {command}"
        script = f"ulimit -v {CAP_KIB} -t {CAP_SECONDS}; {timed} | wc -c; exit ${{PIPESTATUS[0]}}"
        before = seconds_of_children()
        done = subprocess.run(
            ["bash", "-c", script], cwd=self.folder, capture_output=True, text=True, check=False
        )
        seconds = seconds_of_children() - before
        kib = int((self.folder / "peak").read_text())
        output = int(done.stdout) + sum(path.stat().st_size for path in out.rglob("*"))
        failure = (
            "" if done.returncode < 2 else done.stderr.partition("\n")[0] or "stopped at the cap on time"
        )
        is_refusal = done.returncode == 2 and "out of memory" not in failure
        return Cost(seconds, kib / 1024, output, failure, is_refusal)

    def judge(self, run: Run, n: int) -> Growth | None:
        """None if the command does not take this kind of job."""
        for _ in range(3):  # a busy machine can make one run slow
            small = self.measure(run, n)
            if small.is_refusal and run.view not in VIEWS:
                return None
            growth = Growth(small, small if small.failure else self.measure(run, 10 * n))
            if not growth.is_too_steep or growth.time > 3 * MOST_GROWTH:
                break
        return growth

    def line_of(self, run: Run, n: int) -> str | None:
        growth = self.judge(run, n // 30 if run.has_quadratic_output else n)
        if growth is None:
            return None
        remark = growth.remark
        if growth.is_too_steep and (later := self.judge(run, 5 * n)):
            remark = f"from 5n rows, {later.time:.1f} and {later.memory:.1f} times {later.remark}"
        large = growth.large
        figures = f"{large.seconds:.2f} | {growth.time:.1f} | {large.mib:.0f} | {growth.memory:.1f}"
        return f"| {run.name} | {figures} | {remark} |"


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench shapes", description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--rows", type=int, default=10_000, help="n")
    parser.add_argument("--binary", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--folder", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    runs = [run for run in all_runs() if all(word in run.name for word in arguments.words)]
    if not runs:
        parser.error("no run has all those words in its name")
    rmtree(arguments.folder / "shapes", ignore_errors=True)
    bench = Bench(arguments.binary.resolve(), arguments.folder / "shapes")
    bench.folder.mkdir(parents=True)
    bench.write_scripts()

    print(
        "| Job, input, command | CPU s at 10n | Growth | MiB at 10n | Growth | |\n|---|---|---|---|---|---|"
    )
    marks = []
    for run in runs:
        if line := bench.line_of(run, arguments.rows):
            print(line, flush=True)
            marks.append("**" in line)
    print(f"\n{len(marks)} measured, {sum(marks)} marked; {len(runs) - len(marks)} that do not apply.")
    return 1 if any(marks) else 0


if __name__ == "__main__":
    sys.exit(main())
