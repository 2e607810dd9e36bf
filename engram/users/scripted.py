"""The user with no model. The same view always gets the same message."""

from engram.events import UserSpoke
from engram.users.messages import compose, last_agent_message
from engram.users.protocol import UserView
from engram.users.words import sentences, stems


class ScriptedUser:
    async def open_stage(self, view: UserView) -> UserSpoke:
        return compose(view, "opening")

    async def respond(self, view: UserView) -> UserSpoke:
        return scripted_response(view)


def scripted_response(view: UserView, fallback: str | None = None) -> UserSpoke:
    """A question that it cannot place gets a review, which tells every fact: asking never goes unanswered."""
    questions = [stems(sentence) for sentence in sentences(last_agent_message(view)) if "?" in sentence]
    untold = {fact.id: stems(fact.question) for fact in view.facts if not fact.told}
    asked = [
        fact
        for fact, topic in untold.items()
        if topic and any(2 * len(topic & question) >= len(topic) for question in questions)
    ]
    return compose(view, "answer" if asked else "review", asked, fallback=fallback)
