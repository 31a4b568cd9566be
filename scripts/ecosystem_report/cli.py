"""The command line."""

import argparse
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from operator_table.entry import EntryError
from operator_table.tree import RenderError

from . import examples
from .check import Checker, Subject
from .checkout import check_out
from .plant import plant, verdicts_on
from .project import Project, ReportError, read_projects
from .score import print_score, read_harmless


def parse_arguments() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gvkguard/ecosystem-report"
    parser = argparse.ArgumentParser(prog="scripts/ecosystem-report")
    add = parser.add_argument
    add(
        "command",
        nargs="?",
        choices=["check", "plant"],
        default="check",
        help="print the findings that changed since the accepted run (the default), or count planted faults",
    )
    add("--accept", action="store_true", help="with check, record this run as the accepted one")
    add("--all", action="store_true", help="with plant, print every fault and not only the misses")
    add("--only", action="append", metavar="OWNER/NAME", help="only this repository; may be repeated")
    add("--gvkguard", default="gvkguard", metavar="PATH", help="the program to measure")
    add("--config", type=Path, metavar="FILE", help="a config file for it, with rules to try")
    add(
        "--source",
        default="https://github.com/{owner}/{name}",
        metavar="PATTERN",
        help="the URL or the local path of each git repository (default: %(default)s)",
    )
    add("--cache", type=Path, default=cache, metavar="FOLDER", help="where files are kept (default: %(default)s)")
    add(
        "--data",
        type=Path,
        default=Path(__file__).parent,
        metavar="FOLDER",
        help="the folder with projects/, accepted.tsv and harmless.toml",
    )
    arguments = parser.parse_args()
    if arguments.accept and arguments.command == "plant":
        parser.error("--accept does not go with plant")
    return arguments


def subjects_of(projects: dict[str, Project], arguments: argparse.Namespace) -> list[Subject]:
    with_examples = [name for name, project in projects.items() if project.examples]
    if unknown := set(arguments.only or []) - set(with_examples):
        raise ReportError(f"no project with examples is called {', '.join(sorted(unknown))}")
    get = partial(check_out, source=arguments.source, cache=arguments.cache.resolve())
    subjects = []
    for name in arguments.only or with_examples:
        project = projects[name]
        try:
            subjects.append(Subject(get(project), [get(projects[need]) for need in project.needs]))
        except (EntryError, RenderError) as error:
            raise ReportError(f"cannot get {name}, or a project that it needs: {error}") from error
    return subjects


def run_check(subjects: list[Subject], checker: Checker, arguments: argparse.Namespace) -> bool:
    file = arguments.data / "accepted.tsv"
    accepted = examples.read_accepted(file)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = list(pool.map(partial(examples.check_examples, checker=checker), subjects))
    before = {finding for finding in accepted if not arguments.only or finding.repository in arguments.only}
    after = {finding for run in runs for finding in run.findings}
    labels = examples.labelled(after, accepted)

    examples.print_changes(before, after)
    examples.print_totals(runs, labels)
    if arguments.accept:
        others = {finding: label for finding, label in accepted.items() if finding not in before}
        examples.write_accepted(file, others | labels)
    return (arguments.accept or before == after) and examples.all_denials_are_right(labels)


def run_plant(subjects: list[Subject], checker: Checker, arguments: argparse.Namespace) -> bool:
    labels = read_harmless(arguments.data / "harmless.toml")
    faults, refused = plant(subjects)
    verdicts = []
    for subject in subjects:
        if own := [fault for fault in faults if fault.site.repository == subject.repository]:
            verdicts += verdicts_on(subject, own, checker)
    is_enough = print_score(verdicts, labels, arguments.all)
    fields = {(fault.site.holder, fault.site.field) for fault in faults}
    repositories = {fault.site.repository for fault in faults}
    print(f"Fields: {len(fields)}. Repositories: {len(repositories)}. Faults that the API server stops: {refused}.")
    return is_enough


def main() -> int:
    arguments = parse_arguments()
    try:
        program = shutil.which(arguments.gvkguard)
        if not program:
            raise ReportError(f"{arguments.gvkguard} is no program: build gvkguard, and pass it with --gvkguard")
        checker = Checker(os.path.abspath(program), arguments.config and arguments.config.resolve())
        subjects = subjects_of(read_projects(arguments.data / "projects"), arguments)
        run = run_plant if arguments.command == "plant" else run_check
        return 0 if run(subjects, checker, arguments) else 1
    except (ReportError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
