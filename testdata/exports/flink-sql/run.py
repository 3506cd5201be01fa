"""Runs the job over the full data, and writes its results as CSV."""

import argparse
from pathlib import Path

from pyflink.table import EnvironmentSettings, TableEnvironment

HERE = Path(__file__).resolve().parent
RESULT_COLUMNS = "`window_start`, `window_end`, `city`, `orders`, `most`, `net`"


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def statements(file: str) -> list[str]:
    return (HERE / file).read_text("utf-8").split(";\n")[:-1]


def define_job(source_file: str, path: str) -> TableEnvironment:
    """Defines the view `results` over the data at this path."""
    tables = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
    tables.get_config().set("table.local-time-zone", "UTC")
    source, events = statements(source_file)
    for statement in (source, f"ALTER TABLE source SET ('path' = {literal(path)})", events):
        tables.execute_sql(statement)
    # Not CREATE VIEW, which loses the brackets around the keys of a session.
    tables.create_temporary_view("windowed", tables.sql_query(*statements("job.sql")))
    tables.execute_sql(*statements("results.sql"))
    return tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="a file or a folder")
    parser.add_argument("output", help="a folder")
    arguments = parser.parse_args()

    tables = define_job("source.sql", arguments.input)
    # The files of the output are finished at checkpoints, and at the end of input.
    tables.get_config().set("execution.checkpointing.interval", "1 min")
    sink = f"'connector' = 'filesystem', 'format' = 'csv', 'path' = {literal(arguments.output)}"
    tables.execute_sql(f"CREATE TABLE sink WITH ({sink}) AS SELECT {RESULT_COLUMNS} FROM results").wait()


if __name__ == "__main__":
    main()
