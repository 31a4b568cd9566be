"""Asks a real API server what a CRD's own schema, with its enums, patterns and CEL rules, makes of an object."""

import hashlib
import http.client
import json
import ssl
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from .check import KUBERNETES_MINOR
from .project import Object, ReportError

CONTROL_PLANE = Path(__file__).parents[1] / "control-plane"
PATIENCE_SECONDS = 120


class ApiServer:
    def __init__(self, folder: Path) -> None:
        kubeconfig = yaml.safe_load((folder / "kubeconfig").read_text())
        self.address = urlsplit(kubeconfig["clusters"][0]["cluster"]["server"]).netloc
        self.token = kubeconfig["users"][0]["user"]["token"]
        self.tls = ssl.create_default_context(cafile=folder / "ca.crt")
        self.groups: set[str] = set()

    def post(self, path: str, body: Object) -> tuple[int, Object]:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        with closing(http.client.HTTPSConnection(self.address, context=self.tls, timeout=PATIENCE_SECONDS)) as server:
            server.request("POST", path, json.dumps(body), headers)
            response = server.getresponse()
            content = response.read()
        return response.status, {} if response.status == HTTPStatus.NOT_FOUND else json.loads(content)

    def install(self, schema: Object) -> str:
        """Gives the schema a group of its own, since projects bring different releases of one CRD."""
        group = f"s{hashlib.sha256(json.dumps(schema).encode()).hexdigest()[:16]}.example.org"
        if group in self.groups:
            return group
        spec = {
            "group": group,
            "scope": "Cluster",
            "names": {"kind": "Holder", "plural": "holders"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        }
        crd = {"metadata": {"name": f"holders.{group}"}, "spec": spec}
        status, answer = self.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd)
        if status != HTTPStatus.CREATED:
            raise ReportError(f"the API server refuses a CRD: {answer.get('message')}")
        self.groups.add(group)
        return group

    def dry_run(self, group: str, manifest: Object) -> Object | None:
        """What would be stored, or nothing if the object is refused."""
        metadata = {**(manifest.get("metadata") or {}), "name": "example", "namespace": "", "resourceVersion": ""}
        holder = {**manifest, "apiVersion": f"{group}/v1", "kind": "Holder", "metadata": metadata}
        holder.pop("status", None)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            status, answer = self.post(f"/apis/{group}/v1/holders?dryRun=All&fieldValidation=Ignore", holder)
            # A new CRD is not served at once.
            if status != HTTPStatus.NOT_FOUND or time.monotonic() > deadline:
                break
            time.sleep(0.2)
        if status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY):
            return None
        if status != HTTPStatus.CREATED:
            raise ReportError(f"the API server answers a dry run with {status}: {answer.get('message')}")
        return {**answer, "metadata": {key: answer["metadata"].get(key) for key in metadata}}


@contextmanager
def api_server() -> Iterator[ApiServer]:
    """It stops when its standard input closes."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(CONTROL_PLANE), folder, f"1.{KUBERNETES_MINOR}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as plane:
            if not plane.stdout or plane.stdout.readline() != "ready\n":
                raise ReportError("scripts/control-plane failed; it says why above")
            yield ApiServer(Path(folder))
