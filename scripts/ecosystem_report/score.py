"""Counts the planted faults that were reported, among those that would break their controller."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from .plant import Fault
from .project import ReportError, read_tables

SORTS = ("version", "kind", "group")


@dataclass(frozen=True)
class Harmless:
    """A label for faults that would not break the controller. It holds whether they are reported or not."""

    holders: list[str]
    below: list[str]
    why: str
    source: str
    faults: list[str] = field(default_factory=lambda: list(SORTS))
    kinds: list[str] | None = None

    def covers(self, fault: Fault) -> bool:
        site = fault.site
        return (
            site.holder in self.holders
            and any(f"{site.field}.".startswith((f"{path}.", f"{path}[")) for path in self.below)
            and fault.sort in self.faults
            and (self.kinds is None or site.place.kind.text in self.kinds)
        )


def read_harmless(file: Path) -> list[Harmless]:
    try:
        return [Harmless(**table) for table in read_tables(file, "harmless")] if file.exists() else []
    except TypeError as error:
        raise ReportError(f"{file}: {error}") from error


def described(fault: Fault) -> str:
    site = fault.site
    return f"{site.holder} {site.field}: {fault.sort} of {site.place.kind.text} ({site.repository} {site.file})"


def tally(verdicts: list[str]) -> str:
    counts = Counter(verdicts)
    reported = counts["denied"] + counts["warned"]
    share = f" ({reported / len(verdicts):.1%})" if verdicts else ""
    return f"{reported} of {len(verdicts)} reported{share}: {counts['denied']} denied, {counts['warned']} warned of."


def print_score(verdicts: list[tuple[Fault, str]], labels: list[Harmless], show_all: bool) -> bool:
    """Whether at least 9 in 10 were reported."""
    breaking, harmless = [], []
    for fault, verdict in verdicts:
        if any(label.covers(fault) for label in labels):
            harmless.append(verdict)
            if show_all or verdict == "denied":
                print(f"harmless, {verdict}: {described(fault)}")
        else:
            breaking.append((fault.sort, verdict))
            if show_all or verdict == "silent":
                print(f"{'missed' if verdict == 'silent' else verdict}: {described(fault)}")

    print(f"Harmless faults: {tally(harmless)}")
    for wanted in SORTS:
        print(f"Faults in the {wanted}: {tally([verdict for sort, verdict in breaking if sort == wanted])}")
    print(f"All that would break a controller: {tally([verdict for _, verdict in breaking])}")
    missed = sum(verdict == "silent" for _, verdict in breaking)
    return bool(breaking) and 10 * missed <= len(breaking)
