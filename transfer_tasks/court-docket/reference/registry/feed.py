# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The office's side of the talk with mirrors."""

import re

from registry.court import Court
from registry.digests import DEPTH, DigestTree, page_bytes
from registry.forms import set_of
from registry.papers import Item
from registry.reader import Reader

BRANCH = re.compile(f"[0-9a-f]{{0,{DEPTH}}}")
PAGE = re.compile(r"[a-z0-9:.-]+")


class Feed:
    def __init__(self, court: Court) -> None:
        self._court = court
        self._tree = DigestTree()

    def answer(self, request: Item) -> Item:
        branches, ids = set_of(BRANCH, request.get("branches")), set_of(PAGE, request.get("pages"))
        public = Reader(self._court, None)
        for id in self._court.stale_pages:
            item = public.find(id)
            self._tree.put(id, None if item is None else page_bytes(public.page(item)))
        self._court.stale_pages = set()
        return {
            "root": self._tree.root,
            "branches": {path: self._tree.below(path) for path in branches},
            "pages": [public.page(item) for item in map(public.find, ids) if item],
        }
