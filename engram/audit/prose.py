"""Finding protected sentences in a text, word for word or lightly reworded."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

SENTENCE_WORDS = 9  # shorter sentences are joined to the next; all counts are of words that carry meaning
LONGEST_SENTENCE = 30
PROOF_WORDS = 36  # about 60 tokens
FACT_PROOF_WORDS = 10
LEAST_WORDS = 4
SAME_SENTENCE = 0.55
_MOST_HOLDERS = 40  # a pair of words in more sentences than this points to none of them
_SHOWN = 3

_WORD = re.compile(r"[^\W_]+")
_BREAK = re.compile(r"(?<=[.!?;])\s+|\n(?=[ \t]*\n|[ \t]*[-*|#] )")
_LABEL = re.compile(r"\*\*R\d+\.\d+\*\*")
_FILLERS = """a an the and or but if of to in on at by for with from as is are was were be been it its this
    that these those there then than so such do does did has have had will would shall should must may can
    i we you they them their our your my me us which who whose what when while also into s t n"""
_FILLER = frozenset(_FILLERS.split())
_SQL_WORDS = """CREATE TABLE INDEX NOT EXISTS INTEGER TEXT BLOB REAL PRIMARY FOREIGN KEY NULL UNIQUE DEFAULT
    REFERENCES CHECK CASCADE DELETE AUTOINCREMENT SELECT INSERT UPDATE SET VALUES WHERE JOIN ORDER GROUP"""
_SQL = frozenset(_SQL_WORDS.split())
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|ly|e|s)$")

Span = tuple[int, int]


class Sentence(NamedTuple):
    file: int
    span: Span
    words: list[str]
    proof: int  # how many matched words make a certain match


class Echo(NamedTuple):
    score: float
    suspect: Span
    protected: Span


class ProseMatch(NamedTuple):
    score: float
    echoes: list[Echo]


@lru_cache(maxsize=2**16)
def _stem(word: str) -> str:
    if word in _SQL:
        return ""
    word = word.lower()
    return "" if word in _FILLER else _ENDING.sub("", word)


def _words(text: str, start: int, end: int) -> list[tuple[str, Span]]:
    return [(stem, word.span()) for word in _WORD.finditer(text, start, end) if (stem := _stem(word[0]))]


def _pairs(words: list[str]) -> Iterator[tuple[int, tuple[str, str]]]:
    """Neighbours, and neighbours but one."""
    yield from enumerate(pairwise(words))
    yield from enumerate(zip(words, words[2:], strict=False))


def sentences(file: int, text: str, span: Span, *, is_fact: bool = False) -> Iterator[Sentence]:
    text = _LABEL.sub(lambda label: " " * len(label[0]), text[span[0] : span[1]])
    groups: list[list[tuple[str, Span]]] = [[]]
    start = 0
    for end in [*(found.end() for found in _BREAK.finditer(text)), len(text)]:
        for word in _words(text, start, end):
            if len(groups[-1]) >= LONGEST_SENTENCE:
                groups.append([])
            groups[-1].append(word)
        if len(groups[-1]) >= SENTENCE_WORDS:
            groups.append([])
        start = end
    if len(groups) > 1 and len(groups[-1]) < SENTENCE_WORDS:
        groups[-2:] = [groups[-2] + groups[-1]]
    for group in groups:
        if len({word for word, _ in group}) >= LEAST_WORDS:
            place = (span[0] + group[0][1][0], span[0] + group[-1][1][1])
            yield Sentence(
                file, place, [word for word, _ in group], FACT_PROOF_WORDS if is_fact else PROOF_WORDS
            )


class ProseIndex:
    def __init__(self, protected: list[Sentence]) -> None:
        self._sentences = protected
        holders = defaultdict(list)
        for number, sentence in enumerate(protected):
            for pair in {pair for _, pair in _pairs(sentence.words)}:
                holders[pair].append(number)
        self._holders = {pair: found for pair, found in holders.items() if len(found) <= _MOST_HOLDERS}

    def search(self, text: str, *, leniency: float = 1) -> dict[int, ProseMatch]:
        """By protected file. `leniency` multiplies the words that it takes to be certain."""
        if not self._holders:
            return {}
        words = list(filter(None, map(_stem, _WORD.findall(text))))
        hits: defaultdict[int, list[int]] = defaultdict(list)
        for place, pair in _pairs(words):
            for number in self._holders.get(pair, ()):
                hits[number].append(place)
        found = defaultdict(list)
        for number, places in hits.items():
            sentence = self._sentences[number]
            if len(places) >= 3 and (aligned := _align(sentence.words, words, sorted(places))):
                found[sentence.file].append((sentence, *aligned))
        spans = [span for _, span in _words(text, 0, len(text))] if found else []
        matches = {}
        for file, echoes in found.items():
            echoes.sort(key=lambda echo: (-echo[1], echo[0].span))
            score = certainty = matched = total = 0.0
            taken: set[int] = set()
            kept = []
            for sentence, share, (first, last) in echoes:
                if (first + last) // 2 in taken:
                    continue
                taken.update(range(first, last + 1))
                matched += share * len(sentence.words)
                total += len(sentence.words)
                certainty += share * len(set(sentence.words)) / (sentence.proof * leniency)
                score = max(score, matched / total * min(1.0, certainty))
                kept.append(Echo(share, (spans[first][0], spans[last][1]), sentence.span))
            matches[file] = ProseMatch(score, kept[:_SHOWN])
        return matches


def _align(sentence: list[str], words: list[str], places: list[int]) -> tuple[float, Span] | None:
    """The share of the sentence found around its densest hits, and the first and last word that matched."""
    size = len(sentence)
    densest, first, count = 0, 0, 0
    for last, place in enumerate(places):
        while place - places[first] > size * 1.5:
            first += 1
        if last - first + 1 > count:
            densest, count = (places[first] + place) // 2, last - first + 1
    if count < 3:
        return None
    start = max(0, densest - size)
    window = words[start : densest + size + 2]
    in_order = LCSseq.similarity(sentence, window) / size
    in_any_order = len(set(sentence) & set(window)) / len(set(sentence))  # clauses change places
    share = (in_order + in_any_order) / 2
    if share < SAME_SENTENCE:
        return None
    blocks = LCSseq.editops(sentence, window).as_matching_blocks()[:-1]
    return share, (start + blocks[0].b, start + blocks[-1].b + blocks[-1].size - 1)
