"""Imagined clusters, written as the snapshots that `gvkguard check` takes."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from .entry import kind_of

HISTORY = Path(__file__).parents[2] / "src/catalog/history.tsv"
OLDEST_MINOR = 16


@cache
def history_rows() -> list[list[str]]:
    return [line.split("\t") for line in HISTORY.read_text().splitlines() if not line.startswith("#")]


def newest_minor() -> int:
    return next(int(row[1]) for row in history_rows() if row[0] == "newest")


def minor_on(day: str) -> int:
    """The newest Kubernetes of a day, give or take some weeks: one comes each April, August and December."""
    year, month, _ = map(int, day.split("-"))
    return max(OLDEST_MINOR, min(newest_minor(), 23 + 3 * (year - 2022) + (month - 1) // 4))


@cache
def built_in_groups() -> set[str]:
    return {row[0].strip("-") for row in history_rows() if row[0] != "newest"}


def is_built_in(api: str) -> bool:
    return api.split("/")[0] in built_in_groups()


@cache
def served_by(minor: int) -> frozenset[str]:
    rows = (row for row in history_rows() if row[0] != "newest")
    return frozenset(
        f"{group.strip('-')}/{version}/{kind}"
        for group, version, kind, _, _, _, default, introduced, removed in rows
        if default == "on" and int(introduced) <= minor and (removed == "-" or minor < int(removed))
    )


@dataclass(frozen=True)
class Cluster:
    minor: int
    # Each is `group/version/Kind`.
    apis: frozenset[str]

    @classmethod
    def of(cls, minor: int, custom_apis: set[str]) -> "Cluster":
        return cls(minor, served_by(minor) | custom_apis)

    def without_kind(self, kind: str) -> "Cluster":
        return replace(self, apis=frozenset(api for api in self.apis if kind_of(api) != kind))

    def without_api(self, api: str) -> "Cluster":
        """For a built-in API, the nearest Kubernetes that lacks it, if any does."""
        if not is_built_in(api):
            return replace(self, apis=self.apis - {api})
        lacking = [minor for minor in range(OLDEST_MINOR, newest_minor() + 1) if api not in served_by(minor)]
        minor = min(lacking, key=lambda minor: abs(minor - self.minor), default=self.minor)
        return Cluster.of(minor, set(self.apis - served_by(self.minor)))

    def snapshot(self) -> dict[str, Any]:
        kinds: dict[str, dict[str, Any]] = {}
        for api in sorted(self.apis):
            group, version, name = api.split("/")
            new = {"group": group, "kind": name, "plural": f"{name.lower()}s", "namespaced": True, "versions": []}
            kind = kinds.setdefault(kind_of(api), new)
            kind["versions"].append({"name": version, "served": True})
            if not is_built_in(api):
                kind["crd"] = {"storageVersion": version}
        return {
            "version": 1,
            "context": "measure",
            "kubernetesMinor": self.minor,
            "customKinds": "from-crds",
            "unanswered": [],
            "namespaceModes": {},
            "kinds": list(kinds.values()),
        }
