"""Runs `gvkguard check` on a project's cluster: a current Kubernetes with its CRDs, and those that it needs."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .checkout import Checkout
from .project import Object, ReportError

KUBERNETES_MINOR = 34


@dataclass(frozen=True)
class Subject:
    """A project that has examples."""

    checkout: Checkout
    needs: list[Checkout]

    @property
    def repository(self) -> str:
        return self.checkout.project.repository

    def crd_sources(self) -> list[Checkout]:
        return [each for each in [*self.needs, self.checkout] if each.project.crds]


@dataclass(frozen=True)
class Checker:
    program: str
    config: Path | None

    def check(self, subject: Subject, files: list[str]) -> Object:
        """The JSON report. The exit status says nothing more, and is 2 for a single file that does not parse."""
        command = [self.program, "check", "--output", "json", "--skip-non-manifests"]
        command += ["--kube-version", f"1.{KUBERNETES_MINOR}"]
        for source in subject.crd_sources():
            command += ["--crds", str(source.crd_file)]
        if self.config:
            command += ["--config", str(self.config)]
        folder = subject.checkout.example_folder
        done = subprocess.run(
            [*command, "--", *files], cwd=folder, capture_output=True, input="", text=True, check=False
        )
        try:
            report: Object = json.loads(done.stdout)
        except json.JSONDecodeError as error:
            raise ReportError(f"gvkguard gave no report for {subject.repository}: {done.stderr.strip()}") from error
        if not report["summary"]["objects"]:
            raise ReportError(f"the examples of {subject.repository} have no object")
        return report
