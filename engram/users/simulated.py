"""The user that a model plays. The model gives the voice and picks the facts; code adds all that is exact."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from engram.events import UserSpoke
from engram.gateway.ask import BadAnswer, ask_for
from engram.gateway.prices import context_window
from engram.gateway.route import Route
from engram.gateway.text import clip
from engram.users.filters import filter_words
from engram.users.messages import MOST_FAILURES, Kind, compose, last_agent_message, some_failures
from engram.users.personas import Persona
from engram.users.protocol import Remark, UserView
from engram.users.scripted import scripted_response
from engram.users.templates import render

LONGEST_PROMPT = 48_000  # characters
EARLIER_STAGES = 5
RECENT_REMARKS = 7
TRIES = 2


class Opening(BaseModel):
    message: str


class Response(BaseModel):
    kind: Annotated[Literal["answer", "review"], BeforeValidator(lambda kind: str(kind).strip().lower())]
    facts: list[str] = Field(default_factory=list, description="ids of the facts that were asked about")
    message: str


class SimulatedUser:
    def __init__(self, route: Route, persona: Persona) -> None:
        self._route = route
        self._system = render("system.j2", persona=persona)
        self._room = min(LONGEST_PROMPT, 2 * (context_window(route.endpoint) or LONGEST_PROMPT))

    async def open_stage(self, view: UserView) -> UserSpoke:
        try:
            opening = await ask_for(
                self._route, self._system, self._prompt("opening.j2", view), Opening, TRIES
            )
        except BadAnswer as error:
            return compose(view, "opening", fallback=_why_scripted(error))
        return self._say(view, "opening", [], opening.message, [])

    async def respond(self, view: UserView) -> UserSpoke:
        try:
            response = await ask_for(
                self._route, self._system, self._prompt("response.j2", view), Response, TRIES
            )
        except BadAnswer as error:
            return scripted_response(view, fallback=_why_scripted(error))
        ids = {fact.id.casefold(): fact.id for fact in view.facts}
        named = [name.strip().casefold() for name in response.facts]
        asked = [ids[name] for name in named if name in ids]
        notes = ["ignored: unknown facts"] if len(asked) < len(named) else []
        kind = response.kind
        if kind == "answer" and not asked and "?" not in last_agent_message(view):
            kind = "review"  # or the corrections would wait for the last round
            notes.append("reviewed: nothing was asked")
        return self._say(view, kind, asked if kind == "answer" else [], response.message, notes)

    def _say(self, view: UserView, kind: Kind, asked: list[str], message: str, notes: list[str]) -> UserSpoke:
        telling = compose(view, kind, asked).facts
        filtered = filter_words(message, view, self._system, telling, opening=kind == "opening")
        if filtered.removed:
            notes = [*notes, f"filtered: {', '.join(filtered.removed)}"]
        if not filtered.text:
            notes = [*notes, "scripted: no words were left"]
        return compose(view, kind, asked, filtered.text, "; ".join(notes) or None)

    def _prompt(self, template: str, view: UserView) -> str:
        """Each part gets a share of the room, so that no long part pushes out another."""
        room = self._room
        *earlier, stage = view.stages
        recent = view.conversation[-RECENT_REMARKS:]
        remarks = [
            Remark(
                speaker=remark.speaker, text=clip(remark.text, room // (8 if remark is recent[-1] else 40))
            )
            for remark in recent
        ]
        prompt = render(
            template,
            title=view.title,
            earlier_stages=[
                replace(old, text=clip(old.text, room // 40)) for old in earlier[-EARLIER_STAGES:]
            ],
            stage=replace(stage, text=clip(stage.text, room // 3)),
            conversation=remarks,
            facts=view.facts,
            failures=some_failures(view, room // 12 // MOST_FAILURES),
            failure_count=len(view.failures),
            checks_command=view.checks_command,
        )
        return clip(prompt, room)


def _why_scripted(error: BadAnswer) -> str:
    return "scripted: the prompt overflowed" if error.overflow else f"scripted: {str(error)[:300]}"
