# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Dealers: they sort papers into a pile for each holder, and touch only the pile of whoever leaves."""

import os
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from hustings.database import in_folder
from hustings.marks import BAR
from hustings.rulebook import FRESH, Flow, stamped
from hustings.views import Difference, Papers

PAPERS_IN_HAND = 6000
# A bundle on disk begins with the offset and length of the one before it in its pile, so memory holds one.
LINK = struct.Struct("qq")
NO_BUNDLE = (0, 0)


def scratch_path() -> str:
    os.makedirs(in_folder("workings"), exist_ok=True)
    return in_folder("workings", f"{os.urandom(8).hex()}.scratch")


def combined(flow: Flow, other: Flow, times: int = 1) -> Flow:
    total = dict(flow)
    for key, papers in other.items():
        total[key] = total.get(key, 0) + times * papers
    return {key: papers for key, papers in total.items() if papers}


class Piles:
    """Any number of papers. Each is a trail and the rest of its ranking, in hand or in a nameless file."""

    def __init__(self, papers: Papers, withdrawn: str) -> None:
        self._papers = papers
        self._withdrawn = withdrawn
        self._hand: defaultdict[str, list[str]] = defaultdict(list)
        self._held = 0
        self._file: BinaryIO | None = None
        self._top_bundles: dict[str, tuple[int, int]] = {}

    def deal(self, course: str) -> Flow:
        gone = self._withdrawn + course[1::2]
        if not course:
            return self._sort(((FRESH, marks.partition(BAR)[0]) for (marks,) in self._papers), gone)
        return self._sort(self._pick_up(course), gone)

    def _sort(self, papers: Iterable[tuple[str, str]], gone: str) -> Flow:
        flow: defaultdict[str, int] = defaultdict(int)
        hand = self._hand
        for trail, ranking in papers:
            rest = ranking.lstrip(gone)
            holder = rest[:1]
            flow[trail + holder] += 1
            if holder:
                hand[holder].append(trail + rest)
                self._held += 1
                if self._held > PAPERS_IN_HAND:
                    self._put_down()
        return dict(flow)

    def _pick_up(self, course: str) -> Iterator[tuple[str, str]]:
        trails: dict[str, str] = {}
        for bundle in self._bundles_of(course[-1]):
            for paper in bundle:
                if paper[0] not in trails:
                    trails[paper[0]] = stamped(paper[0], course)
                yield trails[paper[0]], paper[2:]

    def _bundles_of(self, holder: str) -> Iterator[list[str]]:
        in_hand = self._hand.pop(holder, [])
        self._held -= len(in_hand)
        yield in_hand
        offset, length = self._top_bundles.pop(holder, NO_BUNDLE)
        while length:
            assert self._file is not None
            bundle = os.pread(self._file.fileno(), length, offset)
            offset, length = LINK.unpack_from(bundle)
            yield bundle[LINK.size :].decode().split()

    def _put_down(self) -> None:
        if self._file is None:
            self._file = _nameless_file()
        for holder, papers in self._hand.items():
            bundle = LINK.pack(*self._top_bundles.get(holder, NO_BUNDLE)) + " ".join(papers).encode()
            self._top_bundles[holder] = self._file.tell(), len(bundle)
            self._file.write(bundle)
        self._file.flush()
        self._hand.clear()
        self._held = 0


def _nameless_file() -> BinaryIO:
    path = scratch_path()
    file = open(path, "w+b")  # noqa: SIM115 - it lives as long as its piles
    discard(path)
    return file


def discard(path: str) -> None:
    """A `shred` may be clearing the same folder."""
    try:
        os.remove(path)
    except FileNotFoundError:
        return


class SignedPiles:
    """The flows of the papers that came, less those of the papers that went."""

    def __init__(self, difference: Difference, withdrawn: str) -> None:
        self._came, self._went = (Piles(papers, withdrawn) for papers in difference)

    def deal(self, course: str) -> Flow:
        return combined(self._came.deal(course), self._went.deal(course), -1)


class Handful:
    """A few rankings, each standing for some number of papers, which may be negative."""

    def __init__(self, rankings: dict[str, int], withdrawn: str) -> None:
        self._withdrawn = withdrawn
        self._papers = [(FRESH, ranking, papers) for ranking, papers in rankings.items() if papers]

    def deal(self, course: str) -> Flow:
        flow: Flow = {}
        gone = self._withdrawn + course[1::2]
        for place, (trail, ranking, papers) in enumerate(self._papers):
            if course and ranking[:1] != course[-1]:
                continue
            trail, ranking = stamped(trail, course) if course else trail, ranking.lstrip(gone)
            self._papers[place] = trail, ranking, papers
            flow[trail + ranking[:1]] = flow.get(trail + ranking[:1], 0) + papers
        return flow
