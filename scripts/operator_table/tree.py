"""Copies files of one revision out of a git repository that may have no work tree."""

import posixpath
import subprocess
from pathlib import Path

from .history import git

LINK_MODE = "120000"
MAX_LINKS = 8


class RenderError(Exception):
    """Why a release's manifests cannot be rendered."""


class Tree:
    def __init__(self, repository: Path, revision: str, folder: Path) -> None:
        self.repository = repository
        self.folder = folder
        self.blobs: dict[str, str] = {}
        self.links: set[str] = set()
        self.folders: set[str] = set()
        for line in git(repository, "ls-tree", "-r", "-t", "-z", revision).split("\0")[:-1]:
            about, _, path = line.partition("\t")
            mode, sort, blob = about.split()
            if ".." in path.split("/"):
                continue
            if sort == "tree":
                self.folders.add(path)
            elif sort == "blob":
                self.blobs[path] = blob
                if mode == LINK_MODE:
                    self.links.add(path)

    def contents(self, paths: list[str]) -> list[bytes]:
        command = ["git", "-C", str(self.repository), "cat-file", "--batch"]
        names = "".join(f"{self.blobs[path]}\n" for path in paths)
        output = subprocess.run(command, input=names.encode(), capture_output=True, check=False).stdout
        contents, start = [], 0
        for path in paths:
            end = output.find(b"\n", start)
            header = output[start:end].split()
            if len(header) != 3:
                raise RenderError(f"{path} is absent from the clone")
            start = end + int(header[2]) + 2
            contents.append(output[end + 1 : start - 1])
        return contents

    def files_below(self, path: str, links_left: int = MAX_LINKS) -> dict[str, str]:
        """Each file at or below a path, and the file that holds its content. Links are followed inside the tree."""
        if path in self.links:
            target = posixpath.join(posixpath.dirname(path), self.contents([path])[0].decode(errors="replace"))
            target = posixpath.normpath(target)
            below = self.files_below(target, links_left - 1) if links_left else {}
            return {path + name.removeprefix(target): source for name, source in below.items()}
        if path in self.blobs:
            return {path: path}
        files: dict[str, str] = {}
        for name in self.blobs:
            if name.startswith(f"{path}/"):
                files |= self.files_below(name, links_left)
        return files

    def copy(self, path: str) -> Path:
        """Writes a file, or a folder with all below it. Links become copies, so that none leads outside."""
        files = self.files_below(path)
        for name, content in zip(files, self.contents(list(files.values())), strict=True):
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)
        return self.folder / path
