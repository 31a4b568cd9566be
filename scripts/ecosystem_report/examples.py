"""Checks the examples as they are, and compares the findings with the accepted run."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .check import Checker, Subject
from .project import Object, ReportError

REFERENCES, OWN_KINDS, UNKNOWN_FIELDS = "References", "Objects' own kinds", "Unknown fields"


class Finding(NamedTuple):
    repository: str
    file: str
    path: str
    api: str
    severity: str
    reason: str

    @property
    def topic(self) -> str:
        if self.reason == "unknown-field":
            return UNKNOWN_FIELDS
        if self.path in ("apiVersion", "kind"):
            return OWN_KINDS
        return REFERENCES

    def __str__(self) -> str:
        return f"{self.file}: {self.path}: {self.severity}[{self.reason}] {self.api}"


# The label of a denial starts with `right:` or `wrong:`. That of a warning is a dash.
Labels = dict[Finding, str]


@dataclass(frozen=True)
class Run:
    findings: set[Finding]
    objects: int
    not_checked: int


def finding_of(repository: str, reported: Object) -> Finding:
    reference = reported["reference"]
    api = "/".join(reference[key] for key in ("group", "version", "kind", "resource") if reference.get(key))
    path = re.sub(r"\[\d+]", "[]", reported["path"])
    finding = Finding(repository, reported["file"], path, api, reported["severity"], reported["reason"])
    # Whether a kind is served does not depend on the file, so one row stands for all of them.
    return finding._replace(file="*") if finding.topic == OWN_KINDS else finding


def check_examples(subject: Subject, checker: Checker) -> Run:
    report = checker.check(subject, subject.checkout.examples())
    findings = {finding_of(subject.repository, each) for each in report["findings"]}
    return Run(findings, report["summary"]["objects"], len(report["summary"]["notChecked"]))


def read_accepted(file: Path) -> Labels:
    if not file.exists():
        return {}
    with file.open(newline="") as lines:
        rows = list(csv.reader(lines, delimiter="\t"))
    for number, row in enumerate(rows, 1):
        if len(row) != len(Finding._fields) + 1:
            raise ReportError(f"{file}:{number}: expected the columns of a finding, and a label")
    return {Finding(*row[:-1]): row[-1] for row in rows[1:]}


def write_accepted(file: Path, labels: Labels) -> None:
    with file.open("w", newline="") as lines:
        writer = csv.writer(lines, delimiter="\t", lineterminator="\n")
        writer.writerow([*Finding._fields, "label (model-labelled)"])
        writer.writerows([*finding, labels[finding]] for finding in sorted(labels))


def labelled(findings: set[Finding], accepted: Labels) -> Labels:
    return {each: accepted.get(each, "unlabelled" if each.severity == "error" else "-") for each in findings}


def print_changes(before: set[Finding], after: set[Finding]) -> None:
    changed = sorted(before ^ after)
    for repository in sorted({finding.repository for finding in changed}):
        own = [finding for finding in changed if finding.repository == repository]
        added = len(after.intersection(own))
        print(f"{repository} (+{added} -{len(own) - added})")
        for finding in own:
            print(f"  {'+' if finding in after else '-'} {finding}")
    print(f"Since the accepted run: {len(after - before)} new, {len(before - after)} gone.")


def print_totals(runs: list[Run], labels: Labels) -> None:
    objects, not_checked = sum(run.objects for run in runs), sum(run.not_checked for run in runs)
    print(f"Repositories: {len(runs)}. Objects: {objects}. Files or documents not checked: {not_checked}.")
    for topic in (REFERENCES, OWN_KINDS, UNKNOWN_FIELDS):
        own = [finding for finding in labels if finding.topic == topic]
        denials = Counter(labels[finding].partition(":")[0] for finding in own if finding.severity == "error")
        right, wrong = denials["right"], denials["wrong"]
        print(
            f"{topic}: {denials.total()} denied ({right} right, {wrong} wrong,"
            f" {denials.total() - right - wrong} unlabelled), {len(own) - denials.total()} warned of."
        )


def all_denials_are_right(labels: Labels) -> bool:
    return all(label.startswith("right:") for finding, label in labels.items() if finding.severity == "error")
