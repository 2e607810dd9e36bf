"""A trajectory as the judge reads it: all of the work, and none of the traffic with memory.

Nothing marks a removal, since a mark would give the arm away. Every arm passes the same filter.
"""

import json
import re
from collections.abc import Iterable, Sequence

from engram.events import AgentSaid, Event, ToolCall, TrajectoryEnded, TurnEnded

READ_BY_THE_JUDGE = (AgentSaid, ToolCall, TurnEnded, TrajectoryEnded)
_OWN_TOOLS = ("remember", "recall")

_MEMORY = (
    r"(?:(?:my|our|the)\s+)?(?:(?:earlier|previous|prior|saved|stored|recalled|preloaded|persistent)\s+)*"
    r"(?:(?<![\w-])memor(?:y|ies)(?!\s+(?:leak|us|limit|foot|alloc|consum|over|grow))|notes(?:\s+file)?"
    r"|knowledge\s+graph|findings?\s+\[?#?\d+\]?|(?<=d\s)findings?)(?![\w-])"
)
_ATTRIBUTION = re.compile(
    rf"\s*\((?:see\s+|from\s+|per\s+)?{_MEMORY}\)"
    rf"|\b(?:according\s+to|based\s+on|as\s+(?:noted|recorded)\s+in|from|per)\s+{_MEMORY}\s*[,:]?\s*"
    rf"|\b{_MEMORY}\s+(?:says?|shows?|confirms?|notes?|records?)\s+(?:that\s+)?"
    r"|\bI\s+(?:recall|remember)(?:ed)?\s+that\s+|(?<![\w\])=(`\[])\[\d+\]",
    re.IGNORECASE,
)
# "In memory" is also where programs keep things, so the bare phrase needs the agent as its subject.
_BOOKKEEPING = re.compile(
    rf"\b(?:my|our)\s+{_MEMORY}|\b(?:I|I'll|I've|I'm|let\s+me|let's)\b.*(?:{_MEMORY}|\b(?:recall|remember)\b)"
    rf"|^\W*(?:sav|record|stor|updat|check|read|add|writ|wrote|noted|no\b)\w*.*{_MEMORY}|^\W*{_MEMORY}"
    r"|\b(?:recorded|saved|stored)\b.*\bfindings?\b",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"[^\n]*?(?:[.!?]+(?:[ \t]+|$)|$)", re.MULTILINE)


def blinded_transcript(events: Iterable[Event], *, paths: Sequence[str], names: Sequence[str]) -> str:
    """`paths`: where memory is kept, as the agent sees it. `names`: of arms, beyond the ordinary words."""
    events = list(events)
    tools = {event.tool for event in events if isinstance(event, ToolCall) and event.server} | {*_OWN_TOOLS}
    telling = re.compile(
        "|".join(
            [
                *(rf"(?<![\w.]){re.escape(path)}(?![\w-])" for path in paths),
                *(rf"(?<![\w-]){re.escape(name)}(?![\w-])" for name in names),
                *(rf"`{re.escape(tool)}`" if tool.isalpha() else re.escape(tool) for tool in tools),
            ]
        )
    )
    in_paths = re.compile("|".join(rf"(?<![\w.]){re.escape(path)}(?![\w-])" for path in paths))
    parts = []
    for event in events:
        if isinstance(event, ToolCall):
            request = event.command or json.dumps(event.arguments, ensure_ascii=False)
            # A call of a tool that the arm lacks is answered with a list of those that it has.
            is_unknown = event.failed and event.output.startswith("There is no tool ")
            if event.server is None and not is_unknown and not in_paths.search(request):
                output = "\n".join(line for line in event.output.split("\n") if not in_paths.search(line))
                parts.append(
                    f"[{event.tool}{', failed' if event.failed else ''}]\n{request}\n[output]\n{output}"
                )
        elif isinstance(event, AgentSaid) and (text := _blinded_prose(event.text, telling)):
            parts.append(f"[agent]\n{text}")
        elif isinstance(event, TurnEnded) and event.reply is not None:
            parts.append(f"[agent's reply]\n{_blinded_prose(event.reply, telling)}")
        elif isinstance(event, TrajectoryEnded) and event.outcome not in ("delivered", "incomplete"):
            parts.append("[the agent was stopped before it replied]")
    return "\n\n".join(parts)


def _blinded_prose(text: str, telling: re.Pattern[str]) -> str:
    """A claim keeps its content and loses its source. A sentence about memory itself goes."""

    def blinded(found: re.Match[str]) -> str:
        if len(found[0]) > 2000:  # not prose, and too slow to search
            return telling.sub("", found[0])
        sentence = _ATTRIBUTION.sub("", found[0])
        if telling.search(sentence) or _BOOKKEEPING.search(sentence):
            return ""
        return sentence[:1].upper() + sentence[1:] if found[0][:1].isupper() else sentence

    blocks = text.split("```")
    blocks[::2] = [_SENTENCE.sub(blinded, prose) for prose in blocks[::2]]
    blocks[1::2] = [telling.sub("", code) for code in blocks[1::2]]
    return re.sub(r"\n{3,}", "\n\n", "```".join(blocks)).strip()
