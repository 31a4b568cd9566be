"""Lists the releases that need reading, and drafts or extends an entry."""

import re
from collections import defaultdict

from .entry import Entry, EntryError, Numbers, spelled
from .history import History, Release


def described_crds(history: History, release: Release) -> dict[str, str]:
    return {
        f"{crd.group}/{crd.kind} serves {' '.join(crd.served)}, stores {crd.storage}": "CRD"
        for crd in history.crds(release)
    }


def changes(history: History, before: Release | None, release: Release) -> list[str]:
    lines = []
    for read in (described_crds, History.set_up, History.absent):
        old, new = read(history, before) if before else {}, read(history, release)
        gone = [(old[line], "-", line) for line in old.keys() - new.keys()]
        come = [(new[line], "+", line) for line in new.keys() - old.keys()]
        lines += [f"  {sign} {place}: {line[:160]}" for place, sign, line in sorted(gone + come)]
    return lines


def unread(entry: Entry, history: History) -> list[tuple[Release, list[str]]]:
    """Each release after the last that was read, with what it changes."""
    releases, last_read = history.releases(), entry.read_up_to()
    pairs = zip([None, *releases], releases, strict=False)
    return [
        (release, changes(history, before, release))
        for before, release in pairs
        if last_read is None or release.numbers > last_read
    ]


def print_needs(history: History) -> None:
    """A guess for each storage version, for as long as it stays that."""
    runs: dict[str, list[list[Release]]] = defaultdict(list)
    before = None
    for release in history.releases():
        for api in {f"{crd.group}/{crd.storage}/{crd.kind}" for crd in history.crds(release)}:
            if runs[api] and runs[api][-1][-1] == before:
                runs[api][-1].append(release)
            else:
                runs[api].append([release])
        before = release

    by_range: dict[tuple[Numbers, Numbers, str], list[str]] = defaultdict(list)
    for api, of_api in runs.items():
        for run in of_api:
            by_range[run[0].numbers, run[-1].numbers, run[0].tag].append(api)
    print("    needs:")
    for (first, last, tag), apis in sorted(by_range.items()):
        print(f"      - releases: {spelled(first)} to {spelled(last)}")
        print(f"        source: {tag} FILE")
        print("        confirmed: false")
        print("        apis:", *(f"\n          - {api}" for api in sorted(apis)), sep="")


def draft(entry: Entry, history: History) -> None:
    found = unread(entry, history)
    for release, lines in found:
        if lines:
            print(f"Read {release.tag} ({release.day}):", *lines, sep="\n")
    to_read = sum(1 for _, lines in found if lines)
    print(f"# {len(found)} releases are new to this entry, and {to_read} of them need reading.")
    if entry.read_up_to() is None:
        print(f"    readUpTo: {spelled(history.releases()[-1].numbers)}")
        print_needs(history)


def extend(entry: Entry, history: History) -> None:
    """Moves the open ends of the entry past the releases that change nothing. Comments stay as they are."""
    last_read = entry.read_up_to()
    if last_read is None:
        raise EntryError("it has no readUpTo yet: draft it first")
    newest = last_read
    for release, lines in unread(entry, history):
        if lines:
            print(f"Read {release.tag} ({release.day}):", *lines, sep="\n")
            break
        newest = release.numbers
    if newest == last_read:
        return

    old, new = re.escape(spelled(last_read)), spelled(newest)
    text = re.sub(rf"(readUpTo: |releases: \S+ to ){old}(?![.\d])", rf"\g<1>{new}", entry.path.read_text())
    entry.path.write_text(re.sub(rf"(releases: {old})(?![.\d]| to)", rf"\g<1> to {new}", text))
    print(f"{entry.path.name} now reaches {new}.")
