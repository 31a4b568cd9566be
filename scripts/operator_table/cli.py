"""The command line."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from .draft import draft, extend
from .entry import Entry, EntryError
from .history import History
from .measure import measure
from .tally import Tally, print_tallies
from .verify import faults_of, notes_of

COMMANDS = {
    "draft": "list the releases that need reading, and guess the needs of a new entry",
    "extend": "move an entry past new releases that change neither CRDs nor set-up code",
    "verify": "check an entry's sources, and its needs against the project's own CRDs",
    "measure": "count what gvkguard denies of the project's own install manifests, with and without each API",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/operator-table")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument("files", nargs="+", type=Path, metavar="FILE", help="an operator's file")
        command.add_argument(
            "--clone",
            required=True,
            metavar="PATH",
            help="the project's git repository; {owner} and {name} stand for those of upstream.repository",
        )
        if name == "measure":
            command.add_argument("--gvkguard", default="gvkguard", metavar="PATH", help="the program to measure")
    return parser.parse_args()


def open_entry(file: Path, clone: str) -> tuple[Entry, History]:
    entry = Entry.read(file)
    owner, _, name = entry.upstream["repository"].partition("/")
    return entry, History(entry, Path(clone.replace("{owner}", owner).replace("{name}", name)))


def measure_file(file: Path, clone: str, gvkguard: str) -> Tally | None:
    try:
        return measure(*open_entry(file, clone), gvkguard)
    except EntryError as error:
        print(f"error: {file}: {error}", file=sys.stderr)
        return None


def measure_all(files: list[Path], clone: str, gvkguard: str) -> int:
    """The exit status."""
    with ProcessPoolExecutor() as pool:
        tallies = [tally for tally in pool.map(partial(measure_file, clone=clone, gvkguard=gvkguard), files) if tally]
    print_tallies(tallies)
    if len(tallies) < len(files):
        return 2
    return 1 if any(tally.has_wrong_denial() for tally in tallies) else 0


def run(command: str, file: Path, clone: str) -> bool:
    """Whether all is well."""
    entry, history = open_entry(file, clone)
    if command == "draft":
        draft(entry, history)
    elif command == "extend":
        extend(entry, history)
    else:
        faults = faults_of(entry, history)
        notes = [f"note: {note}" for note in notes_of(entry, history)]
        print(*(f"{file.name}: {line}" for line in notes + (faults or ["fine"])), sep="\n")
        return not faults
    return True


def main() -> int:
    arguments = parse_arguments()
    if arguments.command == "measure":
        return measure_all(arguments.files, arguments.clone, arguments.gvkguard)
    status = 0
    for file in arguments.files:
        try:
            status = max(status, 0 if run(arguments.command, file, arguments.clone) else 1)
        except EntryError as error:
            print(f"error: {file}: {error}", file=sys.stderr)
            status = 2
    return status
