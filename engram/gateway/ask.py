"""Single questions to a route's model, for the simulated user, the distiller and the judge."""

import json
import re
from contextlib import aclosing
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from engram.errors import explain
from engram.gateway.client import Message, ModelClient, Refused, Reply, connect
from engram.gateway.route import Route

M = TypeVar("M", bound=BaseModel)

_TAG = "(?:think|thinking|reasoning|thought|scratchpad)"
_LEADING_REASONING = re.compile(rf"\s*<({_TAG})>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_END_OF_REASONING = re.compile(rf"</{_TAG}>[ \t]*(?:\n|(?=[{{`]))", re.IGNORECASE)
_MOST_OBJECTS = 200  # bounds the search for JSON in a reply that is full of braces


class BadAnswer(Exception):
    """The model gave no usable answer. `overflow` says that the question did not fit it."""

    def __init__(self, reason: str, *, overflow: bool = False) -> None:
        super().__init__(reason)
        self.overflow = overflow


async def ask(route: Route, system: str, prompt: str) -> str:
    """The model's text, less its reasoning. Raises BadAnswer if the provider refuses the request."""
    async with aclosing(connect(route)) as client:
        reply = await _complete(client, system, [client.user_message(prompt)])
    return without_reasoning(reply.text)


async def ask_for(route: Route, system: str, prompt: str, schema: type[M], tries: int = 3) -> M:
    """An answer that `schema` validates. A bad one is asked for again, with what was wrong in it."""
    shape = json.dumps(schema.model_json_schema())
    system = f"{system}\n\nAnswer with one JSON object and nothing else. Its JSON Schema:\n{shape}".lstrip()
    problem = "it was never asked"
    async with aclosing(connect(route)) as client:
        messages = [client.user_message(prompt)]
        for _ in range(tries):
            reply = await _complete(client, system, messages)
            try:
                return parse_answer(reply.text, schema)
            except BadAnswer as error:
                problem = "it was cut off at the output limit" if reply.truncated else str(error)[:2000]
            again = f"That answer cannot be used: {problem}. Answer again, with the JSON object alone."
            if reply.requests:  # a history with unanswered tool calls would be refused
                messages = [client.user_message(f"{prompt}\n\n{again}")]
            else:
                messages = [client.user_message(prompt), reply.message, client.user_message(again)]
    raise BadAnswer(f"no valid answer in {tries} tries: {problem}")


def parse_answer(text: str, schema: type[M]) -> M:
    """The last valid JSON object in the text, whatever prose or fences stand around it."""
    text = without_reasoning(text)
    decoder = json.JSONDecoder(strict=False)  # models put real line breaks in strings
    objects, start = [], text.find("{")
    for _ in range(_MOST_OBJECTS):
        if start < 0:
            break
        try:
            value, end = decoder.raw_decode(text, start)
            objects.append(json.dumps(value))
        except json.JSONDecodeError as error:
            end = max(error.pos, start + 1)  # a piece of a broken object is not an answer
        except (ValueError, RecursionError):
            break
        start = text.find("{", end)
    problems = []
    for candidate in reversed(objects):
        try:
            return schema.model_validate_json(candidate)
        except ValidationError as error:
            problems.append((len(candidate), explain(error)))
    raise BadAnswer(max(problems)[1] if problems else "it holds no JSON object")


def without_reasoning(text: str) -> str:
    """Some chat templates open the tag themselves, so that the reply has only its end."""
    while found := _LEADING_REASONING.match(text):
        text = text[found.end() :]
    end = _END_OF_REASONING.search(text)
    if end and not text.lstrip().startswith(("{", "```")):
        text = text[end.end() :]
    return text.strip()


async def _complete(client: ModelClient, system: str, messages: list[Message]) -> Reply:
    try:
        return await client.complete(system, messages)
    except Refused as refusal:
        raise BadAnswer(f"the provider refused the request: {refusal}", overflow=refusal.overflow) from None
