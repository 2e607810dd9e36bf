# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The library's copy. Its pages are its only state, so there is nothing else to forget or to mend."""

import json
import sys
from graphlib import CycleError, TopologicalSorter

from plumbing import data_dir
from registry.digests import DEPTH, DigestTree, page_bytes
from registry.line import call_office
from registry.papers import Item, case_of, named_in

TRIES = 3


class OfficeChangedError(OSError):
    pass


class Comparison:
    """Answers that all carry the same root describe one state of the office."""

    def __init__(self, held: dict[str, bytes]) -> None:
        self._root: str | None = None
        self._tree = DigestTree()
        for id, content in held.items():
            self._tree.put(id, content)

    def _ask(self, **request: list[str]) -> Item:
        answer = call_office("/feed", request)
        if self._root not in (None, answer["root"]):
            raise OfficeChangedError("the office changed during the run")
        self._root = answer["root"]
        return answer

    def differences(self) -> tuple[dict[str, bytes], set[str]]:
        """The pages to write, and the ids of those to remove."""
        paths = [""]
        theirs: dict[str, str] = {}
        for _ in range(DEPTH + 1):
            ours = {key: digest for path in paths for key, digest in self._tree.below(path).items()}
            branches = self._ask(branches=paths)["branches"]
            theirs = {key: digest for branch in branches.values() for key, digest in branch.items()}
            paths = [key for key in ours.keys() | theirs.keys() if ours.get(key) != theirs.get(key)]
            if not paths:
                return {}, set()
        pages = self._ask(pages=[id for id in paths if id in theirs])["pages"]
        return {page["id"]: page_bytes(page) for page in pages}, set(paths) - theirs.keys()


def links(id: str, content: bytes) -> set[str]:
    try:
        page = json.loads(content)
        named = {link for field in ("from", "begins", "ends") for link in named_in(page, field)}
    except (ValueError, AttributeError, TypeError):
        named = set()  # a spoiled page
    return (named | {case_of(id)}) - {id}


def linked_first(pages: dict[str, bytes]) -> list[str]:
    try:
        order = TopologicalSorter({id: links(id, content) for id, content in pages.items()}).static_order()
        return [id for id in order if id in pages]
    except CycleError:
        return sorted(pages)  # only a librarian can have made a circle


def refresh() -> None:
    site, draft = data_dir() / "site", data_dir() / "draft"
    site.mkdir(exist_ok=True)
    draft.unlink(missing_ok=True)
    held = {path.name.removesuffix(".json"): path.read_bytes() for path in site.glob("*.json")}
    fresh, gone = Comparison(held).differences()
    # The order runs through unchanged pages too. Then no kill leaves a circle of old and new links,
    # which could not be removed without breaking one.
    for id in linked_first({id: page for id, page in held.items() if id not in gone} | fresh):
        if id in fresh:
            draft.write_bytes(fresh[id])
            draft.replace(site / f"{id}.json")
    for id in reversed(linked_first({id: held[id] for id in gone})):
        (site / f"{id}.json").unlink()


def run_mirror() -> int:
    for _ in range(TRIES):
        try:
            refresh()
        except OSError as trouble:
            print(trouble, file=sys.stderr)
        else:
            return 0
    return 1
