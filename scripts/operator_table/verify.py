"""Holds an entry against its project's history. This finds slips; only reading finds what is needed."""

from fnmatch import fnmatchcase
from typing import Any

from .entry import Entry, bounds, includes, items_at, kind_of, spelled
from .history import History, Release


def missing_sources(need: dict[str, Any], history: History) -> list[str]:
    """A source is `TAG FILE`, with more files after commas and more tags after semicolons."""
    faults = []
    for source in str(need.get("source", "")).split(";"):
        tag, _, paths = source.strip().partition(" ")
        if not paths or not history.git("tag", "--list", tag):
            faults.append(f"{need['releases']}: the source {source!r} is not a tag and a file")
            continue
        for path in map(str.strip, paths.split(",")):
            if not history.git("ls-tree", tag, "--", path):
                faults.append(f"{need['releases']}: {tag} has no {path}")
    return faults


def faults_at(image: dict[str, Any], release: Release, history: History, own_groups: set[str]) -> list[str]:
    served = {api for crd in history.crds(release) for api in crd.apis()}
    optional = [kind for item in image.get("optional", []) if includes(item, release.numbers) for kind in item["kinds"]]
    faults = []
    for need in (need for need in image.get("needs", []) if includes(need, release.numbers)):
        for api in need["apis"]:
            group, kind = api.split("/")[0], api.split("/")[-1]
            if served and group in own_groups and api not in served:
                faults.append(f"needs {api}, which its own CRDs do not serve")
            is_conditional = "when" in need or "unless" in need
            if not is_conditional and any(fnmatchcase(f"{group}/{kind}", pattern) for pattern in optional):
                faults.append(f"has {api} both as needed and as optional")
    return faults


def faults_of(entry: Entry, history: History) -> list[str]:
    releases = history.releases()
    own_groups = history.own_groups(releases)
    faults = []
    for image in entry.images:
        for item in image.get("needs", []) + image.get("optional", []):
            first, last = bounds(item["releases"])
            if first > last:
                faults.append(f"{item['releases']} runs backwards")
            faults += missing_sources(item, history)

        tags_by_fault: dict[str, list[str]] = {}
        for release in releases:
            for fault in faults_at(image, release, history, own_groups):
                tags_by_fault.setdefault(fault, []).append(spelled(release.numbers))
        faults += [f"{image['name']} {fault}: {tags[0]} to {tags[-1]}" for fault, tags in tags_by_fault.items()]
    return faults


def notes_of(entry: Entry, history: History) -> list[str]:
    """The project's own kinds of which no image says anything, in the releases that were read."""
    last_read = entry.read_up_to()
    releases = [release for release in history.releases() if last_read is None or release.numbers <= last_read]
    own_groups = history.own_groups(releases)
    tags_by_kind: dict[str, list[str]] = {}
    for release in releases:
        known = []
        for image in entry.images:
            known += [kind_of(api) for need in items_at(image, "needs", release.numbers) for api in need["apis"]]
            known += [kind for item in items_at(image, "optional", release.numbers) for kind in item["kinds"]]
        for kind in {f"{crd.group}/{crd.kind}" for crd in history.crds(release) if crd.group in own_groups}:
            if not any(fnmatchcase(kind, pattern) for pattern in known):
                tags_by_kind.setdefault(kind, []).append(spelled(release.numbers))
    return [
        f"{kind} is neither needed nor optional: {tags[0]} to {tags[-1]}" for kind, tags in sorted(tags_by_kind.items())
    ]
