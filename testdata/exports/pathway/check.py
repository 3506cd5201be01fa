"""Feeds the sample to the job batch by batch, and writes table.csv and stream.csv."""

from datetime import datetime
from typing import Any

import checking
import data
import job
import pathway as pw

# Whether the results count that the end of input releases.
FLUSHES = True


class SampleRow(job.Event):
    # What a correction takes back. No column of the job has a capital.
    Line: int = pw.column_definition(primary_key=True)


def main() -> None:
    batches = checking.sample_batches()
    # Pathway's own times must be even.
    stamps = {2 * number: stamp for number, stamp in enumerate(batches, start=1)}
    rows = []
    for time, stamp in stamps.items():
        for row in batches[stamp]:
            line, diff = (row["takes_back"], -1) if "takes_back" in row else (row["line"], 1)
            rows.append((*data.event_of(row["cells"]), line, time, diff))
    results = data.presented(job.windowed(pw.debug.table_from_rows(SampleRow, rows, is_stream=True)))
    changes: list[checking.Change] = []

    def on_change(key: pw.Pointer, row: dict[str, Any], time: int, is_addition: bool) -> None:
        values = [row[name] for name in results.column_names()]
        cells = [data.iso(value) if isinstance(value, datetime) else value for value in values]
        changes.append((stamps.get(time, checking.END_OF_INPUT), cells, 1 if is_addition else -1))

    pw.io.subscribe(results, on_change)
    pw.run(monitoring_level=pw.MonitoringLevel.NONE, default_logging=False)
    counted = [*batches, checking.END_OF_INPUT] if FLUSHES else [*batches]
    checking.write_results(data.RESULT_HEADER, counted, changes)


if __name__ == "__main__":
    main()
