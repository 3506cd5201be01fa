"""Runs check.py of each project named on standard input, inside an engine's own environment.

Starting an engine takes longer than a check, so one start serves them all.
Each is answered with a line: "done" or "failed".
"""

import os
import runpy
import sys
import traceback
from pathlib import Path


def check(project: Path) -> bool:
    sys.path.insert(0, str(project))
    try:
        runpy.run_path(str(project / "check.py"), run_name="__main__")
        return True
    except BaseException:  # a panic in Pathway is no Exception
        (project / "error.txt").write_text(traceback.format_exc())
        return False
    finally:
        sys.path.remove(str(project))
        for script in project.glob("*.py"):
            sys.modules.pop(script.stem, None)


def check_in_child(project: Path) -> bool:
    if (child := os.fork()) == 0:
        os._exit(0 if check(project) else 1)
    return os.waitpid(child, 0)[1] == 0


def main(engine: str) -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    # Pathway keeps one graph for each process.
    if forks := engine.startswith("pathway"):
        __import__("pathway")
    for line in sys.stdin:
        succeeded = (check_in_child if forks else check)(Path(line.strip()))
        print("done" if succeeded else "failed", file=answers, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
