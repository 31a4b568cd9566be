"""Asks gvkguard many questions in one run: each set of workloads against each cluster."""

import json
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from .cluster import Cluster
from .entry import Entry, EntryError
from .workloads import Object

# The numbers of a set of workloads and of a cluster.
Question = tuple[int, int]


@dataclass(frozen=True)
class Finding:
    api: str
    is_error: bool
    container: Object
    workload: str


class Batch:
    def __init__(self) -> None:
        self.inputs: list[list[Object]] = []
        self.clusters: dict[Cluster, int] = {}
        self.findings: dict[Question, list[Finding]] = defaultdict(list)

    def ask(self, workloads: list[Object], cluster: Cluster) -> Question:
        """After `run`, the answer is in `findings`."""
        if workloads not in self.inputs:
            self.inputs.append(workloads)
        return self.inputs.index(workloads), self.clusters.setdefault(cluster, len(self.clusters))

    def errors(self, question: Question) -> list[Finding]:
        return [finding for finding in self.findings[question] if finding.is_error]

    def write(self, entry: Entry, folder: Path) -> None:
        for name in ("inputs", "clusters"):
            (folder / name).mkdir(parents=True)
        (folder / "config.yaml").write_text(json.dumps({"version": 1, "images": entry.images}))
        for cluster, number in self.clusters.items():
            (folder / f"clusters/{number}.json").write_text(json.dumps(cluster.snapshot()))
        for number, workloads in enumerate(self.inputs):
            for index, workload in enumerate(workloads):
                (folder / f"inputs/{number}-{index}.json").write_text(json.dumps(workload, default=str))

    def run(self, gvkguard: str, entry: Entry, folder: Path) -> None:
        if not self.inputs:
            return
        self.write(entry, folder)
        command = [gvkguard, "check", str(folder / "inputs"), "--output=json"]
        command += [f"--snapshot={folder / 'clusters'}", f"--config={folder / 'config.yaml'}"]
        try:
            done = subprocess.run(command, capture_output=True, text=True, check=False)
        except OSError as error:
            raise EntryError(f"cannot run {gvkguard}: {error.strerror}; name it with --gvkguard") from error
        if done.returncode not in (0, 1):
            raise EntryError(f"gvkguard could not check all: {done.stderr.strip() or done.stdout[-600:]}")
        for finding in json.loads(done.stdout)["findings"]:
            self.record(finding)

    def record(self, finding: Object) -> None:
        """A finding that is not at an image is not about a need."""
        if place := re.fullmatch(r"spec\.template\.spec\.(\w+)\[(\d+)]\.image", finding["path"]):
            number, index = map(int, Path(finding["file"]).stem.split("-"))
            container = self.inputs[number][index]["spec"]["template"]["spec"][place[1]][int(place[2])]
            api = "{group}/{version}/{kind}".format_map(finding["reference"])
            found = Finding(api, finding["severity"] == "error", container, finding["holder"]["name"])
            self.findings[number, int(Path(finding["cluster"]).stem)].append(found)
