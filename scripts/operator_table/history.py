"""Reads a project's releases from its git repository: their CRDs and their set-up code."""

import re
import subprocess
import sys
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import yaml

from .entry import Entry, EntryError, Numbers, parse_yaml

FIRST_DAY = "2022-01-01"
# The lines by which a controller comes to need an API, or makes it optional.
SET_UP_LINES = (
    r"SetupWithManager|\b(For|Owns|Watches\w*|IndexField|GetInformer)\(|source\.Kind|Informer(For)?\(|Lister\(\)"
    r"|ByObject|ServerResources|RESTMapping|(?i:(has|is|check)\w*crd|crd\w*(exist|install|avail|present))"
    r"|\"\S+/v\d+((alpha|beta)\d+)?\"$"
)


@dataclass(frozen=True)
class Crd:
    group: str
    kind: str
    served: tuple[str, ...]
    storage: str

    def apis(self) -> list[str]:
        return [f"{self.group}/{version}/{self.kind}" for version in self.served]


@dataclass(frozen=True)
class Release:
    numbers: Numbers
    tag: str
    day: str


def without_schemas(text: str) -> str:
    """Schemas are nearly all of a CRD, and slow to parse. Helm's actions go too."""
    kept: list[str] = []
    skip_below = None
    # Only a schema nests this deep, and a pattern drops lines much faster than the loop.
    text = re.sub(r"\n {16}.*", "", re.sub(r"\{\{-? ?/\*.*?\*/ ?-?\}\}", "", text, flags=re.DOTALL))
    for line in text.splitlines():
        content = line.lstrip(" -")
        indent = len(line) - len(content)
        if line.startswith("---"):
            skip_below = None
        elif not content or content.startswith(("{{", "#")) or skip_below is not None and indent > skip_below:
            continue
        elif content.startswith(("openAPIV3Schema:", "annotations:", "labels:", "conversion:")):
            line, skip_below = line[:indent] + "skipped: true", indent
        else:
            skip_below = None
        kept.append(re.sub(r"\{\{.*?\}\}", "true", line))
    return "\n".join(kept)


def crd_of(document: str) -> Crd | None:
    """None for a patch, which names no kind."""
    spec = parse_yaml(document).get("spec") or {}
    if "kind" not in spec.get("names", {}):
        return None
    versions = spec.get("versions") or [{"name": spec["version"], "served": True, "storage": True}]
    served = tuple(sorted({version["name"] for version in versions if version["served"]}))
    storage = next(version["name"] for version in versions if version["storage"])
    return Crd(spec["group"], spec["names"]["kind"], served, storage)


def crds_in(text: str, place: str) -> list[Crd]:
    crds = []
    for document in re.split(r"^---.*$", without_schemas(text), flags=re.MULTILINE):
        if not re.search(r"""^ {0,2}"?kind"?: *["']?CustomResourceDefinition\b""", document, flags=re.MULTILINE):
            continue
        try:
            if crd := crd_of(document):
                crds.append(crd)
        except (yaml.YAMLError, KeyError, TypeError, AttributeError, StopIteration):
            warn(f"{place} has a CRD that does not parse, and is left out")
    return crds


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


def git(repository: Path, *arguments: str) -> str:
    command = ["git", "-C", str(repository), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise EntryError(f"git {arguments[0]} failed in {repository}: {done.stderr.strip()}")
    return done.stdout


class History:
    def __init__(self, entry: Entry, repository: Path) -> None:
        self.upstream = entry.upstream
        self.repository = repository
        self.set_up_pattern = re.compile(self.upstream.get("setUpLines", SET_UP_LINES))
        self.places: dict[str, str] = {}
        self.absent_blobs: set[str] = set()
        self.crds_of_blob = cache(self.read_crds)
        self.set_up_of_blob = cache(self.read_set_up)

    def git(self, *arguments: str) -> str:
        return git(self.repository, *arguments)

    def releases(self) -> list[Release]:
        """In order of their numbers, from the first one that was current in 2022. No prereleases."""
        pattern = re.compile(self.upstream.get("tags", r"v?(\d+)\.(\d+)\.(\d+)"))
        found = {}
        for line in self.git(
            "for-each-ref", "--format=%(refname:strip=2) %(creatordate:short)", "refs/tags"
        ).splitlines():
            tag, _, day = line.partition(" ")
            if parts := pattern.fullmatch(tag):
                release = (int(parts[1]), int(parts[2]), int(parts[3] or 0))
                found[release] = Release(release, tag, day)
        if not found:
            raise EntryError(f"no tag of {self.repository} matches {pattern.pattern}")
        start = max((numbers for numbers, release in found.items() if release.day < FIRST_DAY), default=min(found))
        return [found[numbers] for numbers in sorted(found) if numbers >= start]

    def files(self, release: Release, patterns: list[str]) -> dict[str, str]:
        """The blob of each file that matches a pattern, in which `*` crosses slashes too."""
        if not patterns:
            return {}
        folders = {re.split(r"[*?\[]", pattern)[0].rpartition("/")[0] or "." for pattern in patterns}
        blobs = {}
        for line in self.git("ls-tree", "-r", release.tag, "--", *folders).splitlines():
            about, _, path = line.partition("\t")
            if " blob " in about and any(fnmatchcase(path, pattern) for pattern in patterns):
                blobs[path] = about.split()[2]
                self.places.setdefault(blobs[path], f"{self.upstream['repository']} {release.tag} {path}")
        return blobs

    def text(self, blob: str) -> str:
        """Empty if the clone lacks it, as one without its largest files does."""
        try:
            return self.git("cat-file", "blob", blob)
        except EntryError:
            warn(f"{self.places[blob]} is absent from the clone")
            self.absent_blobs.add(blob)
            return ""

    def read_crds(self, blob: str) -> list[Crd]:
        return crds_in(self.text(blob), self.places[blob])

    def read_set_up(self, blob: str) -> set[str]:
        lines = (" ".join(line.split()) for line in self.text(blob).splitlines())
        return {line for line in lines if self.set_up_pattern.search(line) and not line.startswith("//")}

    def crds(self, release: Release) -> set[Crd]:
        blobs = self.files(release, self.upstream.get("crds", [])).values()
        return {crd for blob in blobs for crd in self.crds_of_blob(blob)}

    def set_up(self, release: Release) -> dict[str, str]:
        """Each line of set-up code, with a file that has it. A line that only moves is no change."""
        files = self.files(release, self.upstream.get("setUp", []))
        programs = {path: blob for path, blob in files.items() if not path.endswith("_test.go")}
        return {line: path for path, blob in programs.items() for line in self.set_up_of_blob(blob)}

    def absent(self, release: Release) -> dict[str, str]:
        """The files that `crds` and `set_up` could not read. Where one changes, the release needs reading."""
        if not self.absent_blobs:
            return {}
        files = self.files(release, self.upstream.get("crds", []) + self.upstream.get("setUp", []))
        return {f"absent blob {blob[:12]}": path for path, blob in files.items() if blob in self.absent_blobs}

    def own_groups(self, releases: list[Release]) -> set[str]:
        groups = {crd.group for release in releases for crd in self.crds(release)}
        return groups - set(self.upstream.get("foreignGroups", []))
