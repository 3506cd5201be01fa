"""Runs the job over the full data, and writes its update stream as JSON Lines."""

import argparse
from typing import Any

import data
import job
import pathway as pw


@pw.udf(deterministic=True)
def parse(line: str) -> tuple[Any, ...] | None:
    cells = data.cells_of(line)
    return None if cells is None else data.event_of(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="a file, a folder or a pattern")
    parser.add_argument("output", help="a file")
    parser.add_argument("--mode", choices=["static", "streaming"], default="static")
    arguments = parser.parse_args()

    lines = pw.io.plaintext.read(arguments.input, mode=arguments.mode)
    rows = lines.select(values=parse(pw.this.data)).filter(pw.this["values"].is_not_none())
    types = job.Event.typehints()
    events = rows.select(
        **{name: pw.declare_type(types[name], rows["values"][i]) for i, name in enumerate(data.COLUMNS)}
    )
    # Not CSV, in which Pathway writes NULL as a word, and some versions put backslashes before quotes.
    pw.io.jsonlines.write(data.presented(job.windowed(events)), arguments.output)
    pw.run(monitoring_level=pw.MonitoringLevel.NONE)


if __name__ == "__main__":
    main()
