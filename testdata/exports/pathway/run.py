"""Runs the job over the full data, and writes its update stream as CSV."""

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
    parser.add_argument("output", help="a CSV file")
    parser.add_argument("--mode", choices=["static", "streaming"], default="static")
    arguments = parser.parse_args()

    lines = pw.io.plaintext.read(arguments.input, mode=arguments.mode)
    rows = lines.select(values=parse(pw.this.data)).filter(pw.this["values"].is_not_none())
    types = job.Event.typehints()
    events = rows.select(
        **{name: pw.declare_type(types[name], rows["values"][i]) for i, name in enumerate(data.COLUMNS)}
    )
    results = data.presented(job.windowed(events))
    texts = {name: pw.apply_with_type(data.text_of, str, results[name]) for name in results.column_names()}
    pw.io.csv.write(results.select(**texts), arguments.output)
    pw.run(monitoring_level=pw.MonitoringLevel.NONE)


if __name__ == "__main__":
    main()
