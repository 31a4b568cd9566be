"""One operator's file, as far as these scripts read it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

Numbers = tuple[int, int, int]
ANY_PATCH = 10**9


class EntryError(Exception):
    """A fault in an operator's file, or in the repository that it names."""


def parse_yaml(text: str) -> Any:
    """With libyaml where PyYAML has it, which is ten times as fast."""
    return yaml.load(text, yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader)


def numbers(text: str, missing_patch: int = 0) -> Numbers:
    found = re.fullmatch(r"v?(\d+)\.(\d+)(?:\.(\d+))?", text)
    if not found:
        raise EntryError(f"{text!r} is not a release such as 1.2.3")
    return int(found[1]), int(found[2]), int(found[3]) if found[3] else missing_patch


def spelled(release: Numbers) -> str:
    return ".".join(map(str, release))


def bounds(releases: object) -> tuple[Numbers, Numbers]:
    """The ends of `1.2.0 to 1.4`. An end without a patch number includes them all."""
    if not isinstance(releases, str):
        raise EntryError(f"put the release {releases} in quotes: YAML reads it as a number")
    first, _, last = releases.partition(" to ")
    return numbers(first), numbers(last or first, ANY_PATCH)


def includes(item: dict[str, Any], release: Numbers) -> bool:
    first, last = bounds(item["releases"])
    return first <= release <= last


def items_at(image: dict[str, Any], key: str, release: Numbers) -> list[dict[str, Any]]:
    """Those of an image's `needs` or `optional` that hold for a release."""
    return [item for item in image.get(key, []) if includes(item, release)]


def kind_of(api: str) -> str:
    """`group/Kind`, of `group/version/Kind`."""
    return f"{api.split('/')[0]}/{api.split('/')[-1]}"


@dataclass
class Entry:
    path: Path
    upstream: dict[str, Any]
    images: list[dict[str, Any]]

    @classmethod
    def read(cls, path: Path) -> "Entry":
        try:
            data = parse_yaml(path.read_text())
        except (OSError, yaml.YAMLError) as error:
            raise EntryError(f"cannot read it: {error}") from error
        if not isinstance(data, dict) or "repository" not in data.get("upstream", {}):
            raise EntryError("it has no upstream.repository")
        return cls(path, data["upstream"], data.get("images", []))

    def read_up_to(self) -> Numbers | None:
        """The newest release whose source has been read."""
        return max((numbers(image["readUpTo"]) for image in self.images if "readUpTo" in image), default=None)
