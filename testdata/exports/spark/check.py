"""Feeds the sample to the job batch by batch, and writes table.csv and stream.csv."""

import json
import tempfile
from pathlib import Path
from typing import Any

import checking
import data
import job
from pyspark.sql import Row, SparkSession

# The bounds and the keys. A result replaces the last one that had the same.
IDENTIFYING_COLUMNS = 3


def main() -> None:
    small = {"spark.master": "local[1]", "spark.sql.shuffle.partitions": "1", "spark.ui.enabled": "false"}
    spark = SparkSession.builder.config(map={**job.SETTINGS, **small}).getOrCreate()
    batches = checking.sample_batches()
    sent: list[Row] = []
    latest: dict[tuple[Any, ...], Row] = {}
    changes: list[checking.Change] = []

    with tempfile.TemporaryDirectory() as folder:
        inbox, draft = Path(folder, "inbox"), Path(folder, "draft")
        inbox.mkdir()
        schema = ", ".join(f"`{name}` STRING" for name in data.COLUMNS)
        cells = spark.readStream.schema(schema).json(str(inbox))
        writer = data.presented(job.windowed(data.events_of(cells))).writeStream.outputMode(job.OUTPUT_MODE)
        writer = writer.foreachBatch(lambda results, _: sent.extend(results.collect()))
        query = writer.start(checkpointLocation=str(Path(folder, "checkpoint")))
        for number, (stamp, rows) in enumerate(batches.items()):
            draft.write_text("".join(json.dumps(row["cells"]) + "\n" for row in rows))
            draft.rename(inbox / f"{number}.json")
            # The first call may be answered by a look at the folder from before the file came.
            query.processAllAvailable()
            query.processAllAvailable()
            for result in sent:
                identity = result[:IDENTIFYING_COLUMNS]
                if identity in latest:
                    changes.append((stamp, latest[identity], -1))
                changes.append((stamp, result, 1))
                latest[identity] = result
            sent.clear()
        query.stop()
    checking.write_results(data.RESULT_HEADER, [*batches], changes)


if __name__ == "__main__":
    main()
