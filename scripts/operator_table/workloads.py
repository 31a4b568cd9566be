"""Finds an operator's containers in rendered manifests, and changes them."""

import re
from copy import deepcopy
from fnmatch import fnmatchcase
from typing import Any

import yaml

from .entry import Entry, Numbers, parse_yaml, spelled
from .tree import RenderError

Object = dict[str, Any]


def workloads_in(manifests: str) -> list[Object]:
    """Other objects are not parsed: CRDs would take most of the time."""
    documents = re.split(r"^---.*$", manifests, flags=re.MULTILINE)
    is_workload = re.compile(r"""^kind: *["']?(Deployment|StatefulSet|DaemonSet)\b""", flags=re.MULTILINE).search
    try:
        workloads = [parse_yaml(document) for document in documents if is_workload(document)]
        return [workload for workload in workloads if containers(workload)]
    except (yaml.YAMLError, KeyError, TypeError) as error:
        raise RenderError("a workload does not parse") from error


def containers(workload: Object) -> list[Object]:
    pod = workload["spec"]["template"]["spec"]
    return [*pod["containers"], *(pod.get("initContainers") or [])]


def repository_of(container: Object) -> str:
    return re.sub(r"(:[^/@]*)?(@.*)?$", "", str(container.get("image")), count=1)


def runs(container: Object, image: Object) -> bool:
    repository = repository_of(container)
    names = [f"/{repository}"] if "/" in repository else [f"/{repository}", f"/library/{repository}"]
    return any(fnmatchcase(name, f"*/{pattern}") for name in names for pattern in image["repositories"])


def image_name(image: Object, release: Numbers) -> str:
    return f"{image['repositories'][0].replace('*', 'x')}:{spelled(release)}"


def set_release(workloads: list[Object], entry: Entry, release: Numbers) -> None:
    placeholders = entry.upstream.get("placeholders", [])
    for container in (container for workload in workloads for container in containers(workload)):
        for image in entry.images:
            patterns = placeholders.get(image["name"], []) if isinstance(placeholders, dict) else placeholders
            if runs(container, image):
                container["image"] = f"{repository_of(container)}:{spelled(release)}"
            elif any(fnmatchcase(str(container.get("image")), pattern) for pattern in patterns):
                container["image"] = image_name(image, release)


def deployment(container: Object) -> Object:
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "bare"},
        "spec": {"template": {"spec": {"containers": [container]}}},
    }


def bare_deployment(image: Object, release: Numbers) -> Object:
    container = {"name": "operator", "image": image_name(image, release)}
    return switched_on([deployment(container)], image, image.get("when", []))[0]


def example_of(pattern: str) -> str:
    return pattern.strip("*").replace("*", "x") or "true"


def switch_on(container: Object, condition: Object) -> None:
    value = example_of(condition.get("is", ["true"])[0])
    item: object
    if "flag" in condition:
        key, item = "args", f"--{example_of(condition['flag'])}={value}"
    elif "env" in condition:
        key, item = "env", {"name": example_of(condition["env"]), "value": value}
    elif "word" in condition:
        key, item = "args", example_of(condition["word"][0])
    elif "mount" in condition:
        key, item = "volumeMounts", {"name": "mount", "mountPath": example_of(condition["mount"][0])}
    else:
        return
    container[key] = [*(container.get(key) or []), item]


def switched_on(workloads: list[Object], image: Object, conditions: list[Object]) -> list[Object]:
    """Copies in which the containers of that image meet the conditions."""
    copies = deepcopy(workloads)
    for container in (container for workload in copies for container in containers(workload)):
        if runs(container, image):
            for condition in conditions:
                switch_on(container, condition)
    return copies
