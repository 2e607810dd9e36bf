"""Whether the agent really told its model of the skills. A flag or a limit can keep them back."""

import html
import json
import re
from collections.abc import Iterator, Sequence

from engram.banks.skill import SkillFile
from engram.events import EventSink, Notice

_MOST_NAMED = 10


class ListingCheck:
    """Judges the first request that offers tools, since some agents open with a call on the side."""

    def __init__(self, skills: Sequence[SkillFile], emit: EventSink, *, preloaded: bool = False) -> None:
        self._skills, self._emit, self._preloaded = skills, emit, preloaded
        self._first: object = None
        self._judged = False

    def inspect(self, body: bytes) -> None:
        if self._judged:
            return
        try:
            request = json.loads(body)
        except (ValueError, RecursionError):
            return
        if isinstance(request, dict) and request.get("tools"):
            self._judge(request)
        elif self._first is None:
            self._first = request

    def finish(self) -> None:
        """For an agent that never offered tools."""
        if not self._judged and self._first is not None:
            self._judge(self._first)

    def _judge(self, request: object) -> None:
        self._judged = True
        text = _letters(" ".join(_strings(request)))
        missing: list[str] = []
        cut: list[str] = []
        for skill in self._skills:
            if _letters(skill.body if self._preloaded else skill.description) not in text:
                is_named = _letters(skill.name) in text or _letters(skill.folder.rpartition("/")[2]) in text
                (cut if is_named else missing).append(skill.name)
        part = "text" if self._preloaded else "description"
        self._report("skills_not_listed", "left out", missing)
        self._report("skills_cut_short", f"did not hold the whole {part} of", cut)

    def _report(self, kind: str, did: str, names: list[str]) -> None:
        if names:
            more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            text = (
                f"The agent's first request {did} {len(names)} of {len(self._skills)} skills: "
                f"{', '.join(names[:_MOST_NAMED])}{more}."
            )
            self._emit(Notice(kind=kind, text=text))


def _strings(value: object) -> Iterator[str]:
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value


def _letters(text: str) -> str:
    """Agents wrap, quote and escape what they list."""
    return re.sub(r"[\W_]+", "", html.unescape(text)).casefold()
