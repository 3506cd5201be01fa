"""Runs the job over the files that have come since the last run, and writes its results as CSV."""

import argparse

import data
import job
from pyspark.sql import DataFrame, SparkSession


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="a folder")
    parser.add_argument("output", help="a folder, which also keeps the checkpoint")
    parser.add_argument("--files-per-batch", type=int, help="by default, all that are new")
    arguments = parser.parse_args()

    def write(results: DataFrame, batch: int) -> None:
        options = {"header": "true", "escape": '"', "emptyValue": ""}
        untrimmed = {"ignoreLeadingWhiteSpace": "false", "ignoreTrailingWhiteSpace": "false"}
        folder = f"{arguments.output}/batch={batch}"
        results.write.options(**options, **untrimmed).csv(folder, mode="overwrite")

    spark = SparkSession.builder.appName("windows").config(map={**job.SETTINGS}).getOrCreate()
    events = data.events_of(data.read_cells(spark, arguments.input, arguments.files_per_batch))
    writer = data.presented(job.windowed(events)).writeStream.outputMode(job.OUTPUT_MODE).foreachBatch(write)
    query = writer.trigger(availableNow=True).start(checkpointLocation=f"{arguments.output}/_checkpoint")
    query.awaitTermination()


if __name__ == "__main__":
    main()
