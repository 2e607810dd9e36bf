"""What a simulated user may not say, taken out sentence by sentence.

Nothing that the agent needs is in these words, so a filter that takes too much costs only colour.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from engram.users.protocol import KnownFact, UserView
from engram.users.words import sentences, stems, words

LONGEST_MESSAGE = 2_000  # characters
QUOTED_WORDS = 6  # this many in a row from its instructions are a quotation

_BLOCKS = {
    "reasoning": re.compile(
        r"<(think|thinking|thought|reasoning|scratchpad|analysis)>.*?(?:</\1>|\Z)"
        r"|\A.*</(?:think|thinking|thought|reasoning)>"
        r"|^\W*(?:thoughts?|thinking|reasoning|analysis|note to self)\W*:[^\n]*",
        re.DOTALL | re.IGNORECASE | re.MULTILINE,
    ),
    "code": re.compile(r"(```|~~~).*?(?:\1|\Z)|^(?: {4}|\t)[^\n]*", re.DOTALL | re.MULTILINE),
}
_SENTENCES = {
    "code": re.compile(
        r"^\s*(?:def|class|import|return|for|if|while|const|let|func|fn)\b.*[:;{(=]"
        r"|^\s*(?:import|return) \S+$|^\s*from \S+ import "
        r"|\w\.\w+\(|\w\([^ )]*\)\s*[:;{]|\w\(\)|[\w\]] ?(?:[-+=!:]?=|=>) ?[\w\"'\[({]|[{}]"
        r"|\bSELECT\b.*\bFROM\b|\b(?:CREATE TABLE|INSERT INTO|BEGIN IMMEDIATE)\b"
    ),
    "reasoning": re.compile(
        r"\bthe (?:developer|agent|assistant)(?: has| is|'s)? (?:ask|want|said|say|did|last)"
        r"|\bI (?:should|must|need to|will) (?:now |not )?(?:respond|reply|answer|reveal|play|act|stay in)"
        r"|\blet me think\b",
        re.IGNORECASE,
    ),
    "instructions": re.compile(
        r"\b(?:persona|system prompt|my (?:instructions|scenario)|simulated user|role-?play\w*|in character"
        r"|private facts?|language model|as an AI|JSON schema)\b|^\W*(?:scenario|instructions?)\W*:"
        r"|</?(?:message|\w+_requirements)\b",
        re.IGNORECASE,
    ),
    "goodbye": re.compile(
        r"\b(?:good-?bye|bye|farewell|that(?:'s|’s| is| will be) all"
        r"|we(?:'re|’re| are) (?:all )?(?:done|finished)"
        r"|you can stop|nothing (?:else|more) to do|end of (?:the )?conversation)\b"
        r"|###\s*\w+\s*###|<\|\w+\|>",
        re.IGNORECASE,
    ),
    "future stages": re.compile(
        r"\b(?:later|future|upcoming|following|subsequent) (?:stage|phase|milestone|version|release|part)s?\b"
        r"|\b(?:later on|down the (?:road|line)|in the future|eventually|next (?:week|month|time))\b"
        r"|\b(?:later|afterwards|after (?:this|that)),? (?:we|I)(?:'ll|’ll| will| may| might| want)"
        r"|\b(?:we|I)(?:'ll|’ll| will| may| might)\b.*\b(?:later|next)\W*$",
        re.IGNORECASE,
    ),
}
_NEXT_STAGE = re.compile(r"\bnext (?:stage|phase|milestone|part)\b|^\W*next,? (?:we|I)\b", re.IGNORECASE)
_NUMBERED_STAGE = re.compile(r"\b(?:stage|phase) (\d{1,3})\b", re.IGNORECASE)


@dataclass(frozen=True)
class Filtered:
    text: str
    removed: list[str]  # the kinds of thing that were taken out


def filter_words(
    text: str, view: UserView, instructions: str, telling: Collection[str], *, opening: bool
) -> Filtered:
    """`telling` holds the ids of the facts whose exact words go with this message."""
    removed = set()
    text = text[: 10 * LONGEST_MESSAGE]
    for kind, block in _BLOCKS.items():
        text, count = block.subn("", text)
        removed |= {kind} if count else set()
    if _is_nonsense(text):
        return Filtered("", sorted({*removed, "nonsense"}))
    screen = _Screen(view, instructions, telling, opening)
    lines = []
    for line in text.splitlines():
        judged = [(sentence.strip(), screen.objection(sentence)) for sentence in sentences(line)]
        removed |= {kind for _, kind in judged if kind}
        lines.append(" ".join(sentence for sentence, kind in judged if not kind))
    return Filtered(re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip(), sorted(removed))


class _Screen:
    def __init__(self, view: UserView, instructions: str, telling: Collection[str], opening: bool) -> None:
        self._opening = opening
        self._stage = len(view.stages)
        self._quotations = _runs(instructions)
        self._public = "\n".join(
            [
                view.title,
                view.checks_command or "",
                *(f"{stage.name} {stage.path} {stage.text}" for stage in view.stages),
                *(f"{failure.name} {failure.message}" for failure in view.failures),
                *(fact.answer for fact in view.facts if fact.told or fact.id in telling),
            ]
        )
        self._public_stems = stems(self._public)
        self._secrets = [fact for fact in view.facts if not fact.told and fact.id not in telling]

    def objection(self, sentence: str) -> str | None:
        for kind, pattern in _SENTENCES.items():
            if pattern.search(sentence):
                return kind
        if any(span not in self._public for span in re.findall(r"`([^`]+)`", sentence)):
            return "code"
        if _runs(sentence) & self._quotations:
            return "instructions"
        # In an opening, "the next part" is the one that is being asked for.
        if _NEXT_STAGE.search(sentence) and not self._opening:
            return "future stages"
        if any(int(number) > self._stage for number in _NUMBERED_STAGE.findall(sentence)):
            return "future stages"
        if any(self._gives_away(fact, stems(sentence)) for fact in self._secrets):
            return "unasked facts"
        return None

    def _gives_away(self, fact: KnownFact, said: set[str]) -> bool:
        topic = stems(fact.question)
        # Where the question lists the choices, the answer has no word of its own.
        decision = stems(fact.answer) - topic or stems(fact.answer)
        shared = said & decision
        new = shared - self._public_stems
        return bool(shared) and (
            2 * len(shared) > len(decision)
            or len(new) >= 2
            or any(stem[0].isdigit() for stem in new)
            or len(said & topic) >= (1 if new else 2)
        )


def _runs(text: str) -> set[tuple[str, ...]]:
    found = words(text)
    return {tuple(found[start : start + QUOTED_WORDS]) for start in range(len(found) - QUOTED_WORDS + 1)}


def _is_nonsense(text: str) -> bool:
    """Too long, stuck in a loop, or mostly not letters. Nothing at all is dealt with by the caller."""
    found = words(text)
    letters = sum(character.isalpha() for character in text)
    is_loop = len(found) >= 12 and 3 * len(set(found)) < len(found)
    return len(text) > LONGEST_MESSAGE or is_loop or 2 * letters < len("".join(text.split()))
