"""Renders a release's install manifests, without the network and without plugins."""

import os
import posixpath
import re
import subprocess
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from .entry import EntryError, spelled
from .history import Release
from .tree import RenderError, Tree

KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
# A project's release process makes Chart.yaml and values.yaml from files with such names.
TEMPLATE_ENDS = (".yaml", ".template.yaml", ".tmpl.yaml")
REMOTE = re.compile(r"([\w.-]+=)?(\w+://|git::|[\w.-]+@|github\.com[/:])")
# Keys of a kustomization whose texts are only copied into objects.
LITERAL_KEYS = {"annotations", "commonAnnotations", "commonLabels", "images", "labels", "literals", "patch"}


@cache
def tool(*name: str) -> str:
    command = [str(Path(__file__).parents[1] / "tool"), *name]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise EntryError(done.stderr.strip())
    return done.stdout.strip()


def output_of(command: list[str], home: Path) -> str:
    """With an empty home, the program finds no plugin, no repository and no cluster."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home / ".no-home"), "GIT_ALLOW_PROTOCOL": "none"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        cause = next((line for line in done.stderr.splitlines() if line.lower().startswith("error")), done.stderr)
        raise RenderError(" ".join(cause.replace(f"{home.resolve()}/", "").split())[:240])
    return done.stdout


def read_map(file: Path) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(file.read_bytes()) or {})
    except (OSError, yaml.YAMLError, TypeError, ValueError) as error:
        raise RenderError(f"{file.name} does not parse") from error


def render_chart(tree: Tree, path: str, release: Release, minor: int, values: list[str]) -> str:
    chart = tree.copy(path)
    for name in ("Chart", "values"):
        if found := [chart / (name + end) for end in TEMPLATE_ENDS if (chart / (name + end)).exists()]:
            found[0].rename(chart / f"{name}.yaml")

    # Dependencies that the chart does not carry would have to be downloaded.
    about: dict[str, Any] = read_map(chart / "Chart.yaml") | {"version": spelled(release.numbers)}
    about["dependencies"] = [
        dependency
        for dependency in about.get("dependencies") or []
        if any((chart / "charts").glob(f"{dependency['name']}*"))
    ]
    (chart / "Chart.yaml").write_text(yaml.safe_dump(about))

    # A schema may refer to others by URL.
    command = [tool("helm", "3"), "template", "example", str(chart), "--include-crds", "--skip-schema-validation"]
    command += [f"--kube-version=1.{minor}.0", *(f"--set={value}" for value in values)]
    return output_of(command, tree.folder)


def texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from texts_in(item)
    elif isinstance(value, dict):
        yield from texts_in([item for key, item in value.items() if key not in LITERAL_KEYS])


def kustomization_in(tree: Tree, folder: str) -> str | None:
    return next((f"{folder}/{name}" for name in KUSTOMIZATIONS if f"{folder}/{name}" in tree.blobs), None)


def copy_kustomization(tree: Tree, folder: str) -> None:
    """Copies it with all that it names, less its remote bases."""
    path = kustomization_in(tree, folder)
    if path is None or (tree.folder / path).exists():
        return
    file = tree.copy(path)
    kustomization = read_map(file)
    for key in kustomization.keys() & {"resources", "bases", "components"}:
        kustomization[key] = [name for name in kustomization[key] or [] if not REMOTE.match(name)]
    # Kustomize 5 no longer takes a bare file name here.
    patches = kustomization.get("patches") or []
    kustomization["patches"] = [{"path": patch} if isinstance(patch, str) else patch for patch in patches]
    # One that is empty would be refused.
    file.write_text(yaml.safe_dump({"buildMetadata": ["originAnnotations"]} | kustomization))

    plugins = list(texts_in([kustomization.get(key) for key in ("generators", "transformers", "validators")]))
    for text in texts_in(kustomization):
        named = posixpath.normpath(posixpath.join(folder, text.rpartition("=")[2]))
        if named in tree.folders and text not in plugins:
            copy_kustomization(tree, named)
        elif named in tree.blobs and named != path:
            tree.copy(named)
        content = (tree.folder / named).read_text(errors="replace") if named in tree.blobs else text
        if REMOTE.match(text) or (text in plugins and "://" in content):
            raise RenderError(f"{path} names a remote file")


def render(tree: Tree, upstream: dict[str, Any], release: Release, minor: int) -> str:
    """The first of `manifests` that the release has."""
    for path in upstream.get("manifests", []):
        if any(f"{path}/Chart{end}" in tree.blobs for end in TEMPLATE_ENDS):
            return render_chart(tree, path, release, minor, upstream.get("values", []))
        if kustomization_in(tree, path):
            copy_kustomization(tree, path)
            command = [tool("kubectl", "1.34"), "kustomize", str(tree.folder / path)]
            return output_of(command, tree.folder)
        if files := [tree.copy(name) for name in tree.blobs if fnmatchcase(name, path)]:
            return "\n---\n".join(file.read_text(errors="replace") for file in files if file.is_file())
    raise RenderError("it has no manifests")
