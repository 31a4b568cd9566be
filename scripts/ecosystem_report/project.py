"""The list of projects: where each keeps its CRDs and its examples."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Object = dict[str, Any]


class ReportError(Exception):
    """Why a run cannot go on."""


@dataclass(frozen=True)
class Project:
    repository: str
    commit: str
    crds: list[str]
    examples: list[str]
    needs: list[str] = field(default_factory=list)


def read_tables(file: Path, key: str) -> list[Object]:
    try:
        return list(tomllib.loads(file.read_text()).get(key, []))
    except tomllib.TOMLDecodeError as error:
        raise ReportError(f"{file}: {error}") from error


def read_project(file: Path, table: Object) -> Project:
    try:
        project = Project(**table)
    except TypeError as error:
        raise ReportError(f"{file}: {error}") from error
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", project.repository):
        raise ReportError(f"{file}: the repository {project.repository!r} is not OWNER/NAME")
    if not re.fullmatch(r"[0-9a-f]{40}", project.commit):
        raise ReportError(f"{file}: the commit of {project.repository} is not 40 hex digits")
    return project


def read_projects(folder: Path) -> dict[str, Project]:
    """By repository."""
    projects: dict[str, Project] = {}
    for file in sorted(folder.glob("*.toml")):
        for table in read_tables(file, "project"):
            project = read_project(file, table)
            if project.repository in projects:
                raise ReportError(f"{file}: {project.repository} is listed twice")
            projects[project.repository] = project
    if not projects:
        raise ReportError(f"{folder} lists no project")
    for project in projects.values():
        if unlisted := set(project.needs) - set(projects):
            raise ReportError(f"{project.repository} needs {', '.join(sorted(unlisted))}, which is not listed")
    return projects
