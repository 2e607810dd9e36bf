"""The rules that both users share: which facts a message tells, and the parts of it that are exact."""

from collections.abc import Collection
from typing import Literal

from engram.errors import InputError
from engram.events import CheckFailure, UserSpoke
from engram.gateway.text import clip
from engram.users.protocol import UserView
from engram.users.templates import render

Kind = Literal["opening", "answer", "review"]

MOST_FAILURES = 8
LONGEST_FAILURE = 1_500  # characters


def compose(
    view: UserView, kind: Kind, asked: Collection[str] = (), words: str = "", fallback: str | None = None
) -> UserSpoke:
    """`asked` holds the ids of the facts that the agent asked for. With no `words`, the script's are used."""
    tells_all = kind == "review" or view.last_round
    facts = [fact for fact in view.facts if fact.id in asked or (tells_all and not fact.told)]
    values = {
        "kind": kind,
        "title": view.title,
        "stage": view.stages[-1],
        "is_first_stage": len(view.stages) == 1,
        "facts": facts,
        "failures": [] if kind == "opening" else some_failures(view, LONGEST_FAILURE),
        "failure_count": len(view.failures),
        "checks_command": view.checks_command,
    }
    text = render("message.j2", words=words or render("scripted.j2", **values), **values)
    if not all(fact.answer.strip() in text for fact in facts):
        raise InputError("simulated_users/prompts/message.j2 must print each fact's answer as it is.")
    return UserSpoke(kind=kind, text=text, facts=[fact.id for fact in facts], fallback=fallback)


def some_failures(view: UserView, length: int) -> list[CheckFailure]:
    return [
        CheckFailure(name=clip(failure.name, 300), message=clip(failure.message, length))
        for failure in view.failures[:MOST_FAILURES]
    ]


def last_agent_message(view: UserView) -> str:
    return next((remark.text for remark in reversed(view.conversation) if remark.speaker == "agent"), "")
