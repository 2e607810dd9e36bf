"""A file's code as weighted passages: whole blocks, functions and windows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from engram.audit.blocks import Block, Contents
from engram.audit.course import find_course
from engram.audit.features import (
    EXACT_RUN,
    RENAMED_RUN,
    Features,
    Hashes,
    Offsets,
    Tokens,
    View,
    features,
    mix,
)
from engram.audit.operations import Operations, find_operations
from engram.audit.rarity import VIEW_WEIGHTS, table_keys, textbook_runs, weigh

WINDOW_TOKENS = 140
PLUMBING_REACH = 7  # tokens on either side
IDIOM_REACH = 5
IDIOM_SHARE = 0.25  # of the weight that code would have if it were rare
LEAST_TOKENS = 12  # a shorter passage is not worth a row
MOST_REPEATS = 8  # of one feature in a passage; each counts for less than the one before


@dataclass(frozen=True)
class Prints:
    """Passage `n` has the features `keys[bounds[n]:bounds[n + 1]]`. In a program, passage 0 is all of it."""

    keys: NDArray[np.uint32]
    weights: NDArray[np.float32]
    is_token: NDArray[np.bool_]  # of the token view
    bounds: Offsets
    masses: NDArray[np.float64]
    token_masses: NDArray[np.float64]
    tokens: Offsets
    spans: Offsets  # start and end, in the blocks laid end to end
    operations: Operations | None  # of a program
    course: list[str]  # likewise

    @property
    def is_program(self) -> bool:
        return self.operations is not None


def bases(blocks: Sequence[Block]) -> list[int]:
    """Where each block starts when they are laid end to end, and then where they end."""
    return [0, *accumulate(len(block.source) + 1 for block in blocks)]


def ranges(starts: Offsets, ends: Offsets) -> tuple[Offsets, Offsets]:
    """Every index of the ranges, and the range that each came from."""
    sizes = ends - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(owners)) + (starts - (np.cumsum(sizes) - sizes))[owners], owners


def read_blocks(blocks: Sequence[Block]) -> tuple[Tokens, Features]:
    pieces = [(base, block.syntax) for base, block in zip(bases(blocks), blocks, strict=False)]
    tokens = Tokens(pieces)
    return tokens, features(pieces, tokens)


def starter_runs(starter: Iterable[Contents]) -> Hashes:
    runs = [Tokens([(0, block.syntax)]).exact_runs() for contents in starter for block in contents.blocks]
    return np.unique(np.concatenate([np.zeros(0, np.uint64), *runs]))


def _covered(runs: Hashes, known: Hashes, length: int) -> Offsets:
    found = np.flatnonzero(known[np.minimum(np.searchsorted(known, runs), len(known) - 1)] == runs)
    return ranges(found, found + length)[0]


def _given(tokens: Tokens, from_starter: Offsets) -> NDArray[np.bool_]:
    """Which tokens are starter code, or plumbing and textbook code that everyone writes alike."""
    given = np.zeros(len(tokens.offsets), bool)
    found = tokens.plumbing()
    given[np.clip(ranges(found - PLUMBING_REACH, found + PLUMBING_REACH + 1)[0], 0, len(given) - 1)] = True
    given[_covered(tokens.renamed_runs(), textbook_runs(), RENAMED_RUN)] = True
    given[from_starter] = True
    return given


def _spans(blocks: Sequence[Block], offsets: Offsets) -> Offsets:
    spans = []
    for base, block in zip(bases(blocks), blocks, strict=False):
        end = base + len(block.source)
        spans.append((base, end))
        first, last = np.searchsorted(offsets, (base, end)).tolist()
        spans += [(base + start, base + stop) for start, stop in block.syntax.functions]
        if last - first > WINDOW_TOKENS * 1.25:
            final = last - WINDOW_TOKENS
            for start in [*range(first, final, WINDOW_TOKENS // 2), final]:
                spans.append((int(offsets[start]), int(offsets[start + WINDOW_TOKENS - 1]) + 1))
    return np.array(spans, np.int64).reshape(-1, 2)


def _trimmed(spans: Offsets, counted: Offsets, spoken: Offsets) -> Offsets:
    """Evidence leaves out the starter code at either end."""
    own = np.intersect1d(counted, spoken)
    if not len(own):
        return spans
    first, last = np.searchsorted(own, spans).T
    start, end = own[np.minimum(first, len(own) - 1)], own[last - 1] + 1
    return np.where((first < last)[:, None], np.column_stack([start, end]), spans)


def _idiom(spoken: Offsets, found: Features, weights: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Which tokens stand amid code that the rarity table knows as very common."""
    places = np.maximum(np.searchsorted(spoken, found.offsets, "right") - 1, 0)
    weight, most = (
        np.convolve(np.bincount(places, each, len(spoken)), np.ones(2 * IDIOM_REACH + 1))
        for each in (weights, VIEW_WEIGHTS[found.views])
    )
    return (weight < IDIOM_SHARE * most)[IDIOM_REACH : IDIOM_REACH + len(spoken)]


def take_prints(contents: Contents, starter: Hashes) -> Prints:
    tokens, found = read_blocks(contents.blocks)
    hashes, offsets, views, weights = *found, weigh(found)
    counted = tokens.all_offsets
    from_starter = (
        _covered(tokens.exact_runs(), starter, EXACT_RUN) if len(starter) else np.zeros(0, np.int64)
    )
    if (given := _given(tokens, from_starter)).any():
        own = ~given[np.maximum(np.searchsorted(tokens.offsets, offsets, "right") - 1, 0)]
        hashes, offsets, views, weights = hashes[own], offsets[own], views[own], weights[own]
        counted = counted[~given[np.maximum(np.searchsorted(tokens.offsets, counted, "right") - 1, 0)]]
    spans = _spans(contents.blocks, counted)
    sizes = np.diff(np.searchsorted(counted, spans)).ravel()
    operations, course = None, []
    if contents.is_program and sizes[0] >= LEAST_TOKENS:
        left_out = tokens.offsets[given | _idiom(tokens.offsets, Features(hashes, offsets, views), weights)]
        tree = contents.blocks[0].syntax.tree
        operations = find_operations(tree, set(left_out.tolist()))
        # Textbook code stays in, since it would be known on one side only once it is rewritten.
        course = find_course(tree, set(tokens.offsets[from_starter].tolist()))
    spans, sizes = spans[sizes >= LEAST_TOKENS], sizes[sizes >= LEAST_TOKENS]

    rows, passages = ranges(*np.searchsorted(offsets, spans).T)
    packed = (passages.astype(np.uint64) << np.uint64(32)) | table_keys(hashes)[rows]
    order = np.argsort(packed)
    packed, rows = packed[order], rows[order]
    count = np.arange(len(packed))
    is_first = np.ones(len(packed), bool)
    is_first[1:] = packed[1:] != packed[:-1]
    repeat = count - np.maximum.accumulate(np.where(is_first, count, 0))
    kept = repeat < MOST_REPEATS
    rows, passages, repeat = rows[kept], passages[kept], repeat[kept]
    keys = table_keys(mix(hashes[rows], repeat.astype(np.uint64)))
    weights = (weights[rows] / (1 + repeat)).astype(np.float32)
    is_token = views[rows] == View.TOKENS
    return Prints(
        keys=keys,
        is_token=is_token,
        weights=weights,
        bounds=np.searchsorted(passages, np.arange(len(spans) + 1)),
        masses=np.bincount(passages, weights, len(spans)).astype(np.float64),
        token_masses=np.bincount(passages, weights * is_token, len(spans)).astype(np.float64),
        tokens=sizes,
        spans=_trimmed(spans, counted, tokens.offsets),
        operations=operations,
        course=course,
    )
