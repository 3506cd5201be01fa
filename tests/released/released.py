"""Runs the release and the working tree on the same random cases, and exits 1 if they differ.

Standard output, standard error, the exit status and written files are compared byte for byte.
Differences that are meant are listed in intended.py.
"""

import argparse
import difflib
import re
import shlex
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from intended import INTENDED, allow_for
from outcome import Outcome, run, run_setup, write_files
from random_case import COMMANDS, random_case

DIFF_LINES, DIFF_WIDTH = 14, 240
# What shows that the cases reach the hard rules: a pattern in the arguments, and one in the release's output.
SIGNS = {
    "of replays drop a late row": (r"^replay (?!.*(-q|--expect|dropped))", r"dropped as too late"),
    "of streams take a result back": (
        r"^replay (?!.*( -o|--output|--expect)).*[- ]stream\b(?!s)",
        r"-1( \||}|)$",
    ),
    "of lists of firings have a late one": (
        r"^replay (?!.*( -o|--output|--expect)).*firings",
        r"\blate\b\W+(fi|\d)",
    ),
    "of explained sessions merge a row into an earlier window": (
        r"^explain (?!.*(--format| -o|--output)).*--session",
        r"counts in \[([^,]+), ([^)\]]+)(?s:.{,600})counts in \[\1, (?!\2)",
    ),
    "of explained idle timeouts expire": (
        r"^explain (?!.*(--format| -o|--output)).*--idle-timeout",
        r"\bidle\b",
    ),
}


@dataclass(frozen=True)
class Verdict:
    command: str
    status: str  # of the release
    signs: dict[str, bool]
    intended: list[str]
    difference: str


def diff(old: Outcome, new: Outcome) -> str:
    lines = []
    for part in sorted(old.keys() | new.keys()):
        before, after = (side.get(part, "(no such file)").splitlines(keepends=True) for side in (old, new))
        if before == after:
            continue
        # difflib is quadratic, so it gets only the stretch where the two first part.
        same = next(
            (i for i, (a, b) in enumerate(zip(before, after, strict=False)) if a != b),
            min(len(before), len(after)),
        )
        stretch = slice(max(0, same - 1), same + 100)
        lines.append(f"{part}, from line {stretch.start + 1} (- release, + working tree):")
        for line in islice(difflib.unified_diff(before[stretch], after[stretch], n=1), 3, 3 + DIFF_LINES):
            lines.append("  " + line.removesuffix("\n")[:DIFF_WIDTH].encode(errors="replace").decode())
    return "\n".join(lines)


def judge(options: argparse.Namespace, number: int) -> Verdict:
    case = random_case(options.seed, number)
    # An intended difference may depend on the kind of input, which a pipe does not name.
    line = shlex.join([*case.args[:1], *([case.piped] if case.piped else []), *case.args[1:]])
    if not re.search(options.only, line):
        return Verdict("", "", {}, [], "")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "case"  # the same for both, since a message may name it
        run_setup(options.released, case, folder)
        old, new = run(options.released, case, folder), run(options.binary, case, folder)
    signs = {
        name: bool(re.search(sign, old["stdout"] + old["stderr"], re.MULTILINE))
        for name, (where, sign) in SIGNS.items()
        if old["status"] != "2" and re.search(where, line)
    }
    command = case.args[0] if case.args and case.args[0] in COMMANDS else "help"
    old_rest, new_rest, used = allow_for(line, old, new)
    difference = diff(old_rest, new_rest)
    if not difference and new["status"] not in ("0", "1", "2"):
        difference = f"the working tree ends with the status {new['status']}"
    return Verdict(command, old["status"], signs, used, difference)


def reproduction(options: argparse.Namespace, number: int) -> str:
    """Keeps the files of a case, and gives the commands that run it."""
    case = random_case(options.seed, number)
    folder = options.folder / f"{options.seed}-{number}"
    shutil.rmtree(folder, ignore_errors=True)
    run_setup(options.released, case, folder)
    write_files(folder, case.files)
    pipe = f"cat {case.piped} | " if case.piped else ""
    runs = [pipe + shlex.join([str(binary), *case.args]) for binary in (options.released, options.binary)]
    return "\n".join(f"  {line}" for line in [f"cd {shlex.quote(str(folder))}", *runs])


def print_summary(verdicts: list[Verdict]) -> None:
    by_command = defaultdict(list)
    for verdict in verdicts:
        by_command[verdict.command].append(verdict)
    print(f"{'command':<10}{'cases':>7}{'exit 0':>8}{'exit 1':>8}{'exit 2':>8}{'differ':>8}")
    for command, own in [*sorted(by_command.items()), ("all", verdicts)]:
        statuses = Counter(verdict.status for verdict in own)
        shares = "".join(f"{statuses[status] / len(own):>8.0%}" for status in "012")
        print(f"{command:<10}{len(own):>7}{shares}{sum(bool(verdict.difference) for verdict in own):>8}")
    print()
    for name in SIGNS:
        if seen := [verdict.signs[name] for verdict in verdicts if name in verdict.signs]:
            print(f"{sum(seen) / len(seen):>4.0%} {name}")
    uses = Counter(reason for verdict in verdicts for reason in set(verdict.intended))
    print(
        "\nIntended differences, and the cases that had each:" if INTENDED else "\nNo difference is intended."
    )
    for reason in dict.fromkeys(entry.reason for entry in INTENDED):
        print(f"{uses[reason]:>7}  {reason}")


def parse_options() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(prog="./dev released", description=__doc__)
    parser.add_argument(
        "--released", type=path, required=True, help="the release's binary, if it is built already"
    )
    parser.add_argument("--binary", type=path, required=True, help="the binary to hold to it")
    parser.add_argument(
        "--folder", type=path, required=True, help="where the files of cases that differ are kept"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=6000, help="how many cases (default: %(default)s)")
    parser.add_argument(
        "--only", default="", metavar="REGEX", help="run only the cases with this in their arguments"
    )
    parser.add_argument(
        "--show", type=int, default=5, help="how many differences to show (default: %(default)s)"
    )
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    verdicts = []
    differing = 0
    with ProcessPoolExecutor() as pool:
        for number, verdict in enumerate(
            pool.map(partial(judge, options), range(options.count), chunksize=20)
        ):
            if verdict.command:
                verdicts.append(verdict)
            differing += bool(verdict.difference)
            if verdict.difference and differing <= options.show:
                print(
                    f"Case {number} differs:\n{reproduction(options, number)}\n{verdict.difference}\n",
                    flush=True,
                )
    if not verdicts:
        print("No case was run.", file=sys.stderr)
        return 2
    print_summary(verdicts)
    print(f"\n{differing} of {len(verdicts)} cases differ from the release (seed {options.seed}).")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
