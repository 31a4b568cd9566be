"""Brings a project's CRDs and examples into the cache."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml
from operator_table.history import git
from operator_table.tree import Tree

from .project import Object, Project, ReportError

MANIFEST_SUFFIXES = (".yaml", ".yml", ".json")


@dataclass(frozen=True)
class Checkout:
    project: Project
    folder: Path

    @property
    def crd_file(self) -> Path:
        """One CRD on each line. `--crds` would pass over the project's own files if they are a chart's templates."""
        return self.folder / "crds.json"

    @property
    def example_folder(self) -> Path:
        return self.folder / "examples"

    def crds(self) -> list[Object]:
        return [json.loads(line) for line in self.crd_file.read_text().splitlines()]

    def examples(self) -> list[str]:
        files = (file for file in self.example_folder.rglob("*") if file.is_file())
        return sorted(file.relative_to(self.example_folder).as_posix() for file in files)


def objects_in(content: bytes) -> Iterator[Object]:
    """Up to the first document that does not parse, such as an unrendered template."""
    try:
        for document in yaml.load_all(content, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if not isinstance(document, dict):
                continue
            if isinstance(document.get("apiVersion"), str) and isinstance(document.get("kind"), str):
                # YAML has dates, and keys that are no strings.
                yield json.loads(json.dumps(document, default=str))
    except (yaml.YAMLError, TypeError, ValueError):
        return


def is_crd(manifest: Object) -> bool:
    return (manifest["apiVersion"], manifest["kind"]) == ("apiextensions.k8s.io/v1", "CustomResourceDefinition")


def write_objects(file: Path, objects: list[Object]) -> None:
    file.write_text("".join(f"{json.dumps(each)}\n" for each in objects))


def manifests_at(tree: Tree, project: Project, path: str) -> dict[str, bytes]:
    """A file that is named counts whatever its suffix. In a folder, hidden entries do not count."""
    path = path.removesuffix("/")
    files: dict[str, str] = {}
    for name in tree.blobs:
        is_below = path == "." or name.startswith(f"{path}/")
        is_hidden = "/." in f"/{name}"
        if name == path or (is_below and name.endswith(MANIFEST_SUFFIXES) and not is_hidden):
            files |= tree.files_below(name)
    if not files:
        raise ReportError(f"{project.repository} has no manifest at {path}")
    return dict(zip(files, tree.contents(list(files.values())), strict=True))


def fill(checkout: Checkout, repository: Path) -> None:
    project = checkout.project
    tree = Tree(repository, project.commit, checkout.example_folder)
    crds = []
    for path in project.crds:
        contents = manifests_at(tree, project, path).values()
        found = [each for content in contents for each in objects_in(content) if is_crd(each)]
        if not found:
            raise ReportError(f"{project.repository} has no CRD at {path}")
        crds += found
    for path in project.examples:
        for name, content in manifests_at(tree, project, path).items():
            (checkout.example_folder / name).parent.mkdir(parents=True, exist_ok=True)
            (checkout.example_folder / name).write_bytes(content)
    write_objects(checkout.crd_file, crds)


def check_out(project: Project, source: str, cache: Path) -> Checkout:
    wanted = hashlib.sha256(repr((project.commit, project.crds, project.examples)).encode()).hexdigest()[:16]
    checkout = Checkout(project, cache / project.repository / wanted)
    if checkout.folder.exists():
        return checkout

    owner, _, name = project.repository.partition("/")
    source = source.replace("{owner}", owner).replace("{name}", name)
    checkout.folder.parent.mkdir(parents=True, exist_ok=True)
    # Filled aside and then moved, so that an interrupted run leaves no half of a project in the cache.
    with tempfile.TemporaryDirectory(dir=checkout.folder.parent) as scratch:
        repository = Path(source)
        if "://" in source:
            repository = Path(scratch)
            git(repository, "init", "--quiet")
            git(repository, "fetch", "--quiet", "--depth", "1", "--", source, project.commit)
        partial = Checkout(project, Path(scratch) / "checkout")
        partial.example_folder.mkdir(parents=True)
        fill(partial, repository)
        shutil.move(partial.folder, checkout.folder)
    return checkout
