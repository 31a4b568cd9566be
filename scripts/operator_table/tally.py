"""Counts the outcomes of `measure`, and prints them."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum


class Count(Enum):
    """Each value is the heading of a column."""

    RELEASES = "releases"
    NOT_RENDERED = "not rendered"
    INSTALLS = "installs"
    STAND_INS = "with stand-ins"
    INSTALLS_DENIED = "installs denied"
    NEEDS = "needs"
    DENIED = "denied as is"
    DENIED_SWITCHED_ON = "denied switched on"
    BARE_NEEDS = "bare needs"
    BARE_DENIED = "bare denied"
    OPTIONAL = "optional"
    BARE_OPTIONAL = "bare optional"
    OPTIONAL_DENIED = "optional denied"


@dataclass
class Tally:
    name: str
    counts: Counter[Count] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)
    # As `workload/container`. A reader can tell whether one of them runs another program.
    denied_containers: set[str] = field(default_factory=set)

    def has_wrong_denial(self) -> bool:
        return self.counts[Count.INSTALLS_DENIED] + self.counts[Count.OPTIONAL_DENIED] > 0


def print_tallies(tallies: list[Tally]) -> None:
    for tally in tallies:
        for remark in tally.remarks:
            print(f"{tally.name} {remark}")
        if tally.denied_containers:
            print(f"{tally.name}: needs hold for {', '.join(sorted(tally.denied_containers))}")

    total = Tally("total", sum((tally.counts for tally in tallies), Counter()))
    width = max(len(tally.name) for tally in [*tallies, total])
    print("\n" + " " * width, *(count.value for count in Count), sep="  ")
    for tally in [*tallies, total]:
        print(tally.name.ljust(width), *(f"{tally.counts[count]:{len(count.value)}}" for count in Count), sep="  ")

    counts = total.counts
    denied = counts[Count.DENIED] + counts[Count.DENIED_SWITCHED_ON] + counts[Count.BARE_DENIED]
    print(f"\nNeeds denied: {denied} of {counts[Count.NEEDS] + counts[Count.BARE_NEEDS]}.")
    print(f"Own installs denied: {counts[Count.INSTALLS_DENIED]} of {counts[Count.INSTALLS]}.")
    optional = counts[Count.OPTIONAL] + counts[Count.BARE_OPTIONAL]
    print(f"Optional kinds denied: {counts[Count.OPTIONAL_DENIED]} of {optional}.")
