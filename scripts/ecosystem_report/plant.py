"""Plants faults in the examples, and asks gvkguard about each."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .api_server import ApiServer, api_server
from .check import Checker, Subject
from .checkout import is_crd, objects_in, write_objects
from .faults import Place, places_in, served_apis
from .project import Object

PLACES_FOR_EACH_FIELD = 2
# An example may be incomplete, so that the API server refuses it as it is. The next one then stands in.
EXAMPLES_FOR_EACH_PLACE = 3
# The API server holds back each of the first writes to a new CRD for two seconds.
DRY_RUNS_AT_ONCE = 8


@dataclass(frozen=True)
class Site:
    """A place in one example."""

    repository: str
    file: str
    manifest: Object
    schema: Object
    place: Place

    @property
    def holder(self) -> str:
        return f"{self.manifest['apiVersion'].partition('/')[0]}/{self.manifest['kind']}"

    @property
    def field(self) -> str:
        return self.place.field(self.schema["openAPIV3Schema"])


@dataclass(frozen=True)
class Fault:
    site: Site
    sort: str
    manifest: Object


def examples_of(subject: Subject) -> list[tuple[str, Object]]:
    folder = subject.checkout.example_folder
    return [(file, each) for file in subject.checkout.examples() for each in objects_in((folder / file).read_bytes())]


def sites_in(subject: Subject) -> Iterator[Site]:
    crds = [crd for source in subject.crd_sources() for crd in source.crds()]
    apis = served_apis(crds)
    schemas = {
        (f"{crd['spec']['group']}/{version['name']}", crd["spec"]["names"]["kind"]): version["schema"]
        for crd in crds
        for version in crd["spec"]["versions"]
        if version.get("served")
    }
    for file, manifest in examples_of(subject):
        if schema := schemas.get((manifest["apiVersion"], manifest["kind"])):
            yield from (Site(subject.repository, file, manifest, schema, place) for place in places_in(manifest, apis))


def chosen_sites(subjects: list[Subject]) -> list[list[Site]]:
    """For each holder and field, the first few kinds that it names, each with the first examples that do."""
    fields: dict[tuple[str, str], dict[str, list[Site]]] = defaultdict(lambda: defaultdict(list))
    for subject in subjects:
        for site in sites_in(subject):
            fields[site.holder, site.field][site.place.kind.text].append(site)
    by_kind = [list(kinds.values())[:PLACES_FOR_EACH_FIELD] for kinds in fields.values()]
    return [sites[:EXAMPLES_FOR_EACH_PLACE] for kinds in by_kind for sites in kinds]


def admitted_faults(server: ApiServer, candidates: list[tuple[Site, str]]) -> tuple[list[Fault], int]:
    """The faults that reach a controller, and the number of those that the API server refuses or prunes."""
    for site, group in candidates:
        if sound := server.dry_run(group, site.manifest):
            faults = [Fault(site, sort, manifest) for sort, manifest in site.place.faults(site.manifest).items()]
            admitted = [fault for fault in faults if server.dry_run(group, fault.manifest) not in (None, sound)]
            return admitted, len(faults) - len(admitted)
    return [], 0


def plant(subjects: list[Subject]) -> tuple[list[Fault], int]:
    """As `admitted_faults`, for all projects."""
    chosen = chosen_sites(subjects)
    with api_server() as server, ThreadPoolExecutor(DRY_RUNS_AT_ONCE) as pool:
        installed = [[(site, server.install(site.schema)) for site in sites] for sites in chosen]
        results = list(pool.map(lambda candidates: admitted_faults(server, candidates), installed))
    return [fault for faults, _ in results for fault in faults], sum(refused for _, refused in results)


def verdicts_on(subject: Subject, faults: list[Fault], checker: Checker) -> list[tuple[Fault, str]]:
    """`denied`, `warned` or `silent`, by the findings that the example does not have without the fault."""
    pairs = [manifest for fault in faults for manifest in (fault.site.manifest, fault.manifest)]
    crds = [manifest for _, manifest in examples_of(subject) if is_crd(manifest)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "faults.json"
        write_objects(file, pairs + crds)
        report = checker.check(subject, [str(file)])
    on_line = defaultdict(set)
    for finding in report["findings"]:
        on_line[finding["line"]].add((finding["severity"], finding["path"], finding["message"]))

    verdicts = []
    for index, fault in enumerate(faults):
        new = {severity for severity, _, _ in on_line[2 * index + 2] - on_line[2 * index + 1]}
        verdicts.append((fault, "denied" if "error" in new else "warned" if new else "silent"))
    return verdicts
