"""Tries an entry on its project's own install manifests, at each release where the entry changes."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

from .batch import Batch, Finding
from .cluster import Cluster, is_built_in, minor_on
from .entry import Entry, items_at, kind_of, numbers
from .history import Crd, History, Release, crds_in
from .render import render
from .tally import Count, Tally
from .tree import RenderError, Tree
from .workloads import Object, bare_deployment, containers, deployment, runs, set_release, switched_on, workloads_in


def was_read(image: Object, release: Release) -> bool:
    return "readUpTo" not in image or release.numbers <= numbers(image["readUpTo"])


def changes_at(image: Object, before: Release | None, release: Release) -> bool:
    return was_read(image, release) and any(
        items_at(image, key, release.numbers) != (items_at(image, key, before.numbers) if before else [])
        for key in ("needs", "optional")
    )


def terms_of(need: Object) -> list[object]:
    return [need.get(key) for key in ("when", "unless", "confirmed")]


def brought_needs(image: Object, before: Release | None, release: Release) -> dict[str, list[Object]]:
    """Each API that the release before did not need, or not on these terms, with the needs that name it."""
    earlier = items_at(image, "needs", before.numbers) if before else []
    brought: dict[str, list[Object]] = {}
    for need in items_at(image, "needs", release.numbers):
        for api in need["apis"]:
            if not any(api in old["apis"] and terms_of(old) == terms_of(need) for old in earlier):
                brought.setdefault(api, []).append(need)
    return brought


class Trial:
    """One release. Each `ask_` method puts questions to the batch, and leaves a function that counts the answers."""

    def __init__(self, entry: Entry, release: Release, tally: Tally) -> None:
        self.entry = entry
        self.release = release
        self.tally = tally
        self.minor = minor_on(release.day)
        self.batch = Batch()
        self.counters: list[Callable[[], None]] = []
        self.workloads: list[Object] = []
        self.images = [image for image in entry.images if was_read(image, release) and self.speaks_of(image)]

    def speaks_of(self, image: Object) -> bool:
        return any(items_at(image, key, self.release.numbers) for key in ("needs", "optional"))

    def count(self, count: Count) -> None:
        self.tally.counts[count] += 1

    def remark(self, text: str) -> None:
        self.tally.remarks.append(f"{self.release.tag}: {text}")

    def workloads_of(self, image: Object) -> list[Object]:
        return [workload for workload in self.workloads if any(runs(each, image) for each in containers(workload))]

    def render(self, history: History, folder: Path) -> list[Crd]:
        """Finds the workloads, and returns the CRDs that come with them."""
        try:
            tree = Tree(history.repository, self.release.tag, folder)
            manifests = render(tree, self.entry.upstream, self.release, self.minor)
            self.workloads = workloads_in(manifests)
            set_release(self.workloads, self.entry, self.release.numbers)
            if not any(map(self.workloads_of, self.entry.images)):
                found = sorted({str(each.get("image")) for workload in self.workloads for each in containers(workload)})
                raise RenderError(f"its image is not among {found}")
        except RenderError as error:
            self.workloads = []
            self.count(Count.NOT_RENDERED)
            self.remark(f"not rendered: {error}")
            return []
        for image in self.images:
            if not self.workloads_of(image):
                self.remark(f"not in the manifests, so bare: {image['name']}")
        return crds_in(manifests, f"{self.tally.name} {self.release.tag}, as rendered,")

    def stand_ins(self, own_apis: set[str], own_groups: set[str]) -> set[str]:
        """The APIs of other projects that the entry needs."""
        needs = [need for image in self.images for need in items_at(image, "needs", self.release.numbers)]
        apis = {api for need in needs for api in need["apis"]} - own_apis
        return {api for api in apis if not is_built_in(api) and api.split("/")[0] not in own_groups}

    def ask_install(self, cluster: Cluster, stand_ins: set[str]) -> None:
        whole = self.batch.ask(self.workloads, cluster)
        alone = self.batch.ask(self.workloads, Cluster(cluster.minor, cluster.apis - stand_ins))

        def count() -> None:
            self.count(Count.INSTALLS)
            if groups := {error.api.split("/")[0] for error in self.batch.errors(alone) if error.api in stand_ins}:
                self.count(Count.STAND_INS)
                self.remark(f"stand-ins for {', '.join(sorted(groups))}")
            if errors := self.batch.errors(whole):
                self.count(Count.INSTALLS_DENIED)
                self.remark(f"WRONG: its own install is denied on 1.{cluster.minor}: {described(errors)}")

        self.counters.append(count)

    def ask_containers(self) -> None:
        """Each container alone, since gvkguard names only one of a pod's for each API."""
        questions = {
            f"{workload['metadata']['name']}/{container['name']}": self.batch.ask(
                [deployment(container)], Cluster.of(self.minor, set())
            )
            for workload in self.workloads
            for container in containers(workload)
            if any(runs(container, image) for image in self.images)
        }
        denied = (name for name, question in questions.items() if self.batch.errors(question))
        self.counters.append(lambda: self.tally.denied_containers.update(denied))

    def ask_need(self, image: Object, api: str, needs: list[Object], cluster: Cluster) -> None:
        real = self.workloads_of(image)
        workloads = real or [bare_deployment(image, self.release.numbers)]
        variants = [workloads, *(switched_on(workloads, image, need["when"]) for need in needs if "when" in need)]
        questions = [self.batch.ask(variant, cluster.without_api(api)) for variant in variants]

        def count() -> None:
            as_is, *switched = [
                [found for found in self.batch.findings[question] if found.api == api and runs(found.container, image)]
                for question in questions
            ]
            # A warning for the install as it is may be all that a user gets, so no switch makes up for it.
            findings = as_is or [finding for answer in switched for finding in answer]
            self.count(Count.NEEDS if real else Count.BARE_NEEDS)
            if not any(finding.is_error for finding in findings):
                self.remark(f"not denied: {image['name']} without {api}: {cause_of(findings, needs)}")
            elif not real:
                self.count(Count.BARE_DENIED)
            else:
                self.count(Count.DENIED if as_is else Count.DENIED_SWITCHED_ON)

        self.counters.append(count)

    def ask_optional(self, image: Object, kind: str, cluster: Cluster) -> None:
        real = self.workloads_of(image)
        question = self.batch.ask(real or [bare_deployment(image, self.release.numbers)], cluster.without_kind(kind))

        def count() -> None:
            self.count(Count.OPTIONAL if real else Count.BARE_OPTIONAL)
            errors = [error for error in self.batch.errors(question) if runs(error.container, image)]
            if errors := [error for error in errors if fnmatchcase(kind_of(error.api), kind)]:
                self.count(Count.OPTIONAL_DENIED)
                self.remark(f"WRONG: denied for an optional kind: {described(errors)}")

        self.counters.append(count)

    def optional_kinds(self, image: Object, cluster: Cluster) -> set[str]:
        """A pattern that matches nothing stands for itself: those kinds are absent already."""
        present = {kind_of(api) for api in cluster.apis}
        kinds: set[str] = set()
        for item in items_at(image, "optional", self.release.numbers):
            for pattern in item["kinds"]:
                kinds |= {kind for kind in present if fnmatchcase(kind, pattern)} or {pattern}
        return kinds

    def run(self, before: Release | None, history: History, own_groups: set[str], gvkguard: str, folder: Path) -> None:
        self.count(Count.RELEASES)
        rendered = self.render(history, folder / "source")
        # What the manifests install takes the place of what the repository has elsewhere.
        installed = {(crd.group, crd.kind) for crd in rendered}
        crds = rendered + [crd for crd in history.crds(self.release) if (crd.group, crd.kind) not in installed]
        own_apis = {api for crd in crds for api in crd.apis()}
        stand_ins = self.stand_ins(own_apis, own_groups)
        cluster = Cluster.of(self.minor, own_apis | stand_ins)

        if self.workloads:
            self.ask_install(cluster, stand_ins)
            self.ask_containers()
        for image in self.images:
            for api, needs in brought_needs(image, before, self.release).items():
                self.ask_need(image, api, needs, cluster)
            for kind in sorted(self.optional_kinds(image, cluster)):
                self.ask_optional(image, kind, cluster)

        self.batch.run(gvkguard, self.entry, folder / "check")
        for count in self.counters:
            count()


def described(errors: list[Finding]) -> str:
    return ", ".join(f"{error.workload}/{error.container['name']} needs {error.api}" for error in errors)


def cause_of(findings: list[Finding], needs: list[Object]) -> str:
    if not findings:
        return "no finding"
    is_confirmed = any(need.get("confirmed", True) for need in needs)
    return "warns, as the pod leaves a doubt" if is_confirmed else "warns, as it is not confirmed"


def measure(entry: Entry, history: History, gvkguard: str) -> Tally:
    releases = history.releases()
    steps = [
        (before, release)
        for before, release in zip([None, *releases], releases, strict=False)
        if any(changes_at(image, before, release) for image in entry.images)
    ]
    own_groups = history.own_groups([release for _, release in steps] + releases[-1:])
    tally = Tally(entry.path.stem)
    for before, release in steps:
        with TemporaryDirectory() as folder:
            Trial(entry, release, tally).run(before, history, own_groups, gvkguard, Path(folder))
    return tally
