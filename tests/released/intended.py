"""Where the working tree differs from the release on purpose. Any other difference breaks a promise.

They are listed by topic in the folder `intended`, as TOML with the fields of Intended. Keep each entry as
narrow as the change, so that the rest of the case is still compared.
"""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from outcome import Outcome


@dataclass(frozen=True)
class Intended:
    """Every text but the reason is a regular expression, in which ^ and $ match at each line."""

    reason: str
    part: str  # the whole name of a part of an outcome: status, stdout, stderr or "file NAME"
    old: str = ""  # is left out of what the release gave
    new: str = ""  # is left out of what the working tree gave
    command: str = ""  # only if this is found in the arguments
    refusal: str = ""  # only if the release exits 2, with this in its message
    shows: str = ""  # only if the working tree prints or writes this
    grows: bool = False  # words may be added, if all of the release's are still there in their order
    reorders: bool = False  # the same lines may come in another order


INTENDED = [
    Intended(**entry)
    for topic in sorted(Path(__file__).with_name("intended").glob("*.toml"))
    for entry in tomllib.loads(topic.read_text(encoding="utf-8"))["difference"]
]


def without(pattern: str, part: str, outcome: Outcome) -> Outcome:
    if not pattern:
        return outcome
    rest = {
        name: re.sub(pattern, "", text, flags=re.MULTILINE) if re.fullmatch(part, name) else text
        for name, text in outcome.items()
    }
    # A file of which nothing is left need not exist on the other side.
    return {
        name: text for name, text in rest.items() if text or not (outcome[name] and name.startswith("file "))
    }


def has_words_of(old: str, new: str) -> bool:
    words = iter(re.findall(r"\w+", new))
    return all(word in words for word in re.findall(r"\w+", old))


def without_growth(part: str, old: Outcome, new: Outcome) -> Outcome:
    return new | {
        name: text
        for name, text in old.items()
        if text and re.fullmatch(part, name) and has_words_of(text, new.get(name, ""))
    }


def without_reordering(part: str, old: Outcome, new: Outcome) -> Outcome:
    return new | {
        name: text
        for name, text in old.items()
        if re.fullmatch(part, name)
        and sorted(text.splitlines()) == sorted(new.get(name, "").splitlines())
        and text
    }


def allow_for(command: str, old: Outcome, new: Outcome) -> tuple[Outcome, Outcome, list[str]]:
    """Both outcomes less their intended differences, and the reasons of the entries that were used."""
    used = []
    refusal = old["stderr"] if old["status"] == "2" else ""
    shown = "\n".join(new.values())
    for entry in INTENDED:
        if old == new:
            break
        if not re.search(entry.command, command) or not re.search(entry.refusal, refusal, re.MULTILINE):
            continue
        if not re.search(entry.shows, shown, re.MULTILINE):
            continue
        rest = without(entry.old, entry.part, old), without(entry.new, entry.part, new)
        if entry.grows:
            rest = rest[0], without_growth(entry.part, *rest)
        if entry.reorders:
            rest = rest[0], without_reordering(entry.part, *rest)
        if rest != (old, new):
            used.append(entry.reason)
        old, new = rest
    return old, new, used
