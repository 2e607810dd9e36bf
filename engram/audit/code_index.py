"""The protected code, ready to be searched."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engram.audit import scores
from engram.audit.course import compare_courses
from engram.audit.features import Offsets
from engram.audit.prints import Prints, ranges

if TYPE_CHECKING:
    from datasketch import MinHash, MinHashLSH

BANDS, ROWS = 48, 2  # two passages that share 30% of their rare features meet 99 times in 100
RARE_WEIGHT = 0.75
FEW_PASSAGES = 4000  # up to here, scoring them all is quicker than looking for candidates
PROMISING = 0.2  # passages that score this get a closer look
_BATCH = 2**21  # pairs of passages that are scored at once
_SHOWN = 3
_TOKEN, _OTHER = np.float32(1), np.float32(-1)  # the views of the features that a suspect holds

Span = tuple[int, int]


class Passage(NamedTuple):
    score: float
    suspect: Span
    protected: Span


class CodeMatch(NamedTuple):
    score: float
    passages: list[Passage]  # best first; none for a pair that passes


def _sketches(prints: Prints) -> Iterator[tuple[int, "MinHash"]]:
    from datasketch import MinHash

    rare = np.flatnonzero(prints.weights >= RARE_WEIGHT)
    bounds = np.searchsorted(rare, prints.bounds).tolist()
    keys = prints.keys[rare].tolist()
    passages = np.flatnonzero(prints.tokens >= scores.PROOF_TOKENS).tolist()
    passages = [passage for passage in passages if bounds[passage] < bounds[passage + 1]]
    sets = (keys[bounds[passage] : bounds[passage + 1]] for passage in passages)
    return zip(passages, MinHash.generator(sets, num_perm=BANDS * ROWS, hashfunc=int), strict=True)


class CodeIndex:
    def __init__(self, files: Sequence[Prints], *, exhaustive: bool) -> None:
        self._files = files
        counts = [len(file.masses) for file in files]
        self._starts = np.cumsum([0, *counts])
        self._owners = np.repeat(np.arange(len(files)), counts)
        self._masses = np.concatenate([np.zeros(0), *(file.masses for file in files)])
        self._token_masses = np.concatenate([np.zeros(0), *(file.token_masses for file in files)])
        self._tokens = np.concatenate([np.zeros(0, np.int64), *(file.tokens for file in files)])
        self._sizes = np.concatenate([np.zeros(0, np.int64), *(np.diff(file.bounds) for file in files)])
        keys = np.concatenate([np.zeros(0, np.uint32), *(file.keys for file in files)])
        weights = np.concatenate([np.zeros(0, np.float32), *(file.weights for file in files)])
        self._vocabulary, columns = _number(keys)
        bounds = np.concatenate([[0], np.cumsum(self._sizes)]).astype(np.int32)
        shape = (len(self._masses), len(self._vocabulary))
        self._by_passage = sparse.csr_array((weights, columns, bounds), shape=shape)
        self._lsh = None if exhaustive or shape[0] <= FEW_PASSAGES else self._build_lsh()
        self._by_feature = self._by_passage.T.tocsr() if self._lsh is None else None

    def _build_lsh(self) -> "MinHashLSH":
        from datasketch import MinHashLSH

        lsh = MinHashLSH(num_perm=BANDS * ROWS, params=(BANDS, ROWS))
        for start, file in zip(self._starts.tolist(), self._files, strict=False):
            for passage, sketch in _sketches(file):
                lsh.insert(start + passage, sketch, check_duplication=False)
        return lsh

    def search(self, suspect: Prints) -> dict[int, CodeMatch]:
        """By protected file. With candidates in use, files with no promising one are left out."""
        if not len(suspect.masses) or not len(self._vocabulary):
            return {}
        held = self._features_held(suspect)
        passages = None
        if self._lsh is not None:
            found = {passage for _, sketch in _sketches(suspect) for passage in self._lsh.query(sketch)}
            candidates = np.array(sorted(found), np.int64)
            best, _, _ = self._score(suspect, held, candidates)
            files = np.unique(self._owners[candidates[best >= PROMISING]])
            passages = ranges(self._starts[files], self._starts[files + 1])[0]
        best, partners, with_whole = self._score(suspect, held, passages)
        owners = self._owners if passages is None else self._owners[passages]
        files, firsts = np.unique(owners, return_index=True)
        tops = np.maximum.reduceat(best, firsts).tolist() if len(files) else []
        matches = {}
        for file, first, top in zip(files.tolist(), firsts.tolist(), tops, strict=True):
            protected = self._files[file]
            score = top
            if suspect.is_program and protected.is_program:
                score = _score_programs(suspect, protected, with_whole[first], top)
            strongest = max(score, top)
            rows = slice(first, first + len(protected.masses))
            shown = (
                _distinct(suspect, protected, best[rows], partners[rows])
                if strongest >= scores.REVIEW
                else []
            )
            if shown and score > top:
                shown = _with_wholes(suspect, protected, score, shown)
            matches[file] = CodeMatch(score, shown)
        return matches

    def _features_held(self, suspect: Prints) -> sparse.csr_array:
        keys, numbers = _number(suspect.keys)
        columns = np.minimum(np.searchsorted(self._vocabulary, keys), len(self._vocabulary) - 1)
        known = np.flatnonzero((self._vocabulary[columns] == keys)[numbers])
        bounds = np.searchsorted(known, suspect.bounds).astype(np.int32)
        return sparse.csr_array(
            (
                np.where(suspect.is_token[known], _TOKEN, _OTHER),
                columns[numbers[known]].astype(np.int32),
                bounds,
            ),
            shape=(len(suspect.masses), len(self._vocabulary)),
        )

    def _score(
        self, suspect: Prints, held: sparse.csr_array, passages: Offsets | None
    ) -> tuple[scores.Numbers, Offsets, scores.Numbers]:
        """For each protected passage: its best score, with which passage, and what passage 0 shares."""
        chosen = slice(None) if passages is None else passages
        masses, tokens = self._masses[chosen], self._tokens[chosen]
        best, partners = np.zeros(len(masses)), np.zeros(len(masses), np.int64)
        with_first = best
        if not len(masses):
            return best, partners, with_first
        if self._by_feature is not None:
            theirs = self._by_feature
        else:
            used, numbers = _number(held.indices)
            shape = (held.shape[0], len(used))
            held = sparse.csr_array(
                (held.data, numbers, held.indptr), shape, copy=True
            )  # scipy sorts in place
            theirs = self._by_passage[passages][:, used].T.tocsr()
        step = max(1, _BATCH // len(masses))
        for start in range(0, len(suspect.masses), step):
            rows = slice(start, start + step)
            ours = held if step >= held.shape[0] else held[rows]
            shared = (abs(ours) @ theirs).toarray()
            least = np.minimum(suspect.tokens[rows, None], tokens)
            scored = scores.containment(shared, suspect.masses[rows, None], masses, least)
            if len(close := np.flatnonzero(scored.max(axis=1) >= PROMISING)):
                in_tokens = ((ours[close] == _TOKEN) @ theirs).toarray()
                our_masses = suspect.token_masses[start + close, None]
                renamed = scores.renaming(in_tokens, our_masses, self._token_masses[chosen], least[close])
                scored[close] = np.maximum(scored[close], renamed * (scored[close] >= PROMISING))
            top = scored.max(axis=0)
            partners = np.where(top > best, start + scored.argmax(axis=0), partners)
            best = np.maximum(best, top)
            with_first = shared[0].astype(np.float64) if start == 0 else with_first
        return best, partners, with_first


def _number(keys: NDArray[np.uint32]) -> tuple[NDArray[np.uint32], NDArray[np.int32]]:
    """As `np.unique` with its inverse, in a third of the time and memory."""
    packed = keys.astype(np.uint64) << np.uint64(32)
    packed |= np.arange(len(keys), dtype=np.uint32)
    packed.sort()
    places = packed.astype(np.uint32)
    packed >>= np.uint64(32)
    is_new = np.ones(len(keys), bool)
    is_new[1:] = packed[1:] != packed[:-1]
    numbers = np.empty(len(keys), np.int32)
    numbers[places] = np.cumsum(is_new, dtype=np.int32) - 1
    return packed[is_new].astype(np.uint32), numbers


def _score_programs(one: Prints, other: Prints, shared: float, best_passage: float) -> float:
    smaller, larger = sorted((float(one.masses[0]), float(other.masses[0])))
    tokens = int(min(one.tokens[0], other.tokens[0]))
    whole = scores.likeness(shared, smaller, larger, tokens)
    if whole >= scores.FAINT and one.operations and other.operations and len(one.operations.kinds):
        operations = one.operations.agreement(other.operations)
        whole = scores.with_behaviour(whole, operations, compare_courses(one.course, other.course), tokens)
    return whole if larger <= smaller * scores.LIKE_SIZES else max(whole, scores.among_many(best_passage))


def _with_wholes(suspect: Prints, protected: Prints, score: float, passages: list[Passage]) -> list[Passage]:
    """Where the whole programs set the score, no one passage is the evidence for it."""
    wholes = Passage(score, tuple(suspect.spans[0].tolist()), tuple(protected.spans[0].tolist()))
    parts = [
        each for each in passages if each.suspect != wholes.suspect and each.protected != wholes.protected
    ]
    return [wholes, *(each for each in parts if each.score >= scores.REVIEW)]


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _distinct(suspect: Prints, protected: Prints, best: scores.Numbers, partners: Offsets) -> list[Passage]:
    chosen: list[Passage] = []
    for row in np.argsort(-best, kind="stable")[:50].tolist():
        if len(chosen) == _SHOWN or (chosen and best[row] < scores.REVIEW):
            break
        passage = Passage(
            float(best[row]),
            tuple(suspect.spans[partners[row]].tolist()),
            tuple(protected.spans[row].tolist()),
        )
        if not any(
            _overlap(passage.suspect, c.suspect) or _overlap(passage.protected, c.protected) for c in chosen
        ):
            chosen.append(passage)
    return chosen
