"""Finds the places where an object names an API, and breaks them. It knows nothing of gvkguard's rules or shapes."""

import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .check import KUBERNETES_MINOR
from .project import Object

BUILT_IN_APIS = Path(__file__).parents[2] / "src/catalog/history.tsv"
MISSING_VERSION = "v9"
ABSENT_GROUP = "absent.example.org"
VERSION = re.compile(r"v\d+((alpha|beta)\d+)?")
NAMING_KEY = re.compile(r"(?i)(.*?)(kind|resource)s?")

Steps = tuple[str | int, ...]


class Api(NamedTuple):
    group: str
    version: str
    kind: str
    plural: str


def served_apis(crds: list[Object]) -> list[Api]:
    apis = []
    for line in BUILT_IN_APIS.read_text().splitlines():
        if line.startswith(("#", "newest")):
            continue
        group, version, kind, plural, _, _, default, introduced, removed = line.split("\t")
        is_current = int(introduced) <= KUBERNETES_MINOR and (removed == "-" or int(removed) > KUBERNETES_MINOR)
        if default == "on" and is_current:
            apis.append(Api("" if group == "-" else group, version, kind, plural))
    for spec in (crd["spec"] for crd in crds):
        versions = [version["name"] for version in spec["versions"] if version.get("served")]
        apis += [Api(spec["group"], version, spec["names"]["kind"], spec["names"]["plural"]) for version in versions]
    return apis


class Word(NamedTuple):
    """A group, a version or a kind, as a part of the string that the steps lead to."""

    steps: Steps
    before: str
    text: str
    after: str

    def replaced(self, manifest: Object, text: str) -> Object:
        changed = copy.deepcopy(manifest)
        parent: Any = changed
        for step in self.steps[:-1]:
            parent = parent[step]
        parent[self.steps[-1]] = self.before + text + self.after
        return changed


@dataclass(frozen=True)
class Place:
    kind: Word
    group: Word | None
    version: Word | None

    def field(self, schema: Object) -> str:
        """The kind's path, with `*` for a key that the author chose. Of a free-form value, the last two keys count."""
        known: list[str] = []
        free: list[str] = []
        for step in self.kind.steps:
            if isinstance(step, int):
                schema = schema.get("items", {})
                (free or known)[-1] += "[]"
            elif step in schema.get("properties", {}):
                schema = schema["properties"][step]
                known.append(step)
            elif isinstance(schema.get("additionalProperties"), dict):
                schema = schema["additionalProperties"]
                known.append("*")
            else:
                schema = {}
                free.append(step)
        return ".".join(known + (free if len(free) <= 2 else ["**", *free[-2:]]))

    def is_served(self, apis: list[Api]) -> bool:
        return any(
            self.kind.text in (api.kind, api.plural)
            and (self.group is None or self.group.text == api.group)
            and (self.version is None or self.version.text == api.version)
            for api in apis
        )

    def faults(self, manifest: Object) -> dict[str, Object]:
        """The object with each fault. Only what is written is changed, so a place without a version gets none."""
        faults = {"kind": self.kind.replaced(manifest, self.kind.text[:-1] + "x" + self.kind.text[-1])}
        if self.version:
            faults["version"] = self.version.replaced(manifest, MISSING_VERSION)
        if self.group:
            # The core group has no slash of its own in `v1`.
            slash = "/" if self.group.after and not self.group.text else ""
            faults["group"] = self.group.replaced(manifest, ABSENT_GROUP + slash)
        return faults


def strings_at(value: object, steps: Steps) -> list[tuple[Steps, str]]:
    if isinstance(value, list):
        return [((*steps, index), item) for index, item in enumerate(value) if isinstance(item, str)]
    return [(steps, value)] if isinstance(value, str) else []


def split_api_version(steps: Steps, text: str, after: str = "") -> tuple[Word, Word | None]:
    group, slash, version = text.rpartition("/")
    if not VERSION.fullmatch(version):
        return Word(steps, "", text, after), None
    return Word(steps, "", group, slash + version + after), Word(steps, group + slash, version, after)


def place_in_one_string(steps: Steps, text: str) -> Place | None:
    """`apps/v1/Deployment`, `apps/Deployment` or `deployments.apps`."""
    if "/" in text:
        api_version, _, kind = text.rpartition("/")
        return Place(Word(steps, f"{api_version}/", kind, ""), *split_api_version(steps, api_version, f"/{kind}"))
    if "." in text:
        kind, _, group = text.partition(".")
        return Place(Word(steps, "", kind, f".{group}"), Word(steps, f"{kind}.", group, ""), None)
    return None


def words_beside(mapping: Object, steps: Steps, prefix: str) -> tuple[Word | None, Word | None]:
    """The group and the version, from keys with the kind's own prefix. A wildcard or a longer list stays as it is."""
    group = version = None
    for key, value in mapping.items():
        strings = strings_at(value, (*steps, key))
        if len(strings) != 1 or "*" in strings[0][1] or not key.lower().startswith(prefix):
            continue
        at, text = strings[0]
        name = key.lower().removeprefix(prefix).removesuffix("s")
        if name in ("group", "apigroup"):
            group = Word(at, "", text, "")
        elif name in ("version", "apiversion") and VERSION.fullmatch(text) and (name == "version" or group):
            version = Word(at, "", text, "")
        elif name == "apiversion" and text:
            in_api_version, version = split_api_version(at, text)
            group = group or in_api_version
    return group, version


def places_below(value: object, steps: Steps) -> Iterator[Place]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from places_below(item, (*steps, index))
    if not isinstance(value, dict):
        return
    for key, item in value.items():
        if naming := NAMING_KEY.fullmatch(key):
            for at, text in strings_at(item, (*steps, key)):
                beside = words_beside(value, steps, naming[1].lower())
                yield place_in_one_string(at, text) or Place(Word(at, "", text, ""), *beside)
        yield from places_below(item, (*steps, key))


def places_in(manifest: Object, apis: list[Api]) -> list[Place]:
    """Each key that ends in kind or resource, and names an API that is served. Users do not write the status."""
    body = {key: value for key, value in manifest.items() if key not in ("apiVersion", "kind", "status")}
    return [place for place in places_below(body, ()) if place.is_served(apis)]
