"""The job that reads one trajectory, piece by piece, for its lessons."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from engram.events import JobFinished, Notice, Record
from engram.gateway.ask import BadAnswer, ask_for
from engram.gateway.prices import context_window
from engram.runner.job import JobContext
from engram.settings import Endpoint
from engram.studies.distill import prompts
from engram.studies.experience import clip, read_experience

USUAL_WINDOW = 32_000
WIDEST_WINDOW = 100_000  # models miss more in a longer piece
SMALLEST_PIECE = 1000


class Lesson(BaseModel):
    wasted: str = Field(max_length=2000, description="What went wrong, and about how many steps it took.")
    ended_by: str = Field(max_length=2000, description="What ended it.")
    advice: str = Field(min_length=1, max_length=2000)


class Findings(BaseModel):
    lessons: list[Lesson] = Field(max_length=20)
    unresolved: str = ""


class ReadParams(Record):
    endpoint: Endpoint
    source: str
    experience: str


class Reading(BaseModel):
    """The job's checkpoint, and at the end its result."""

    source: str
    room: int
    done: int = 0  # moments
    unresolved: str = ""
    lessons: list[Lesson] = Field(default_factory=list)


def room_for(endpoint: Endpoint) -> int:
    """Characters of material in a prompt: half the window, at three characters a token."""
    return min(context_window(endpoint) or USUAL_WINDOW, WIDEST_WINDOW) * 3 // 2


def first_piece(texts: Sequence[str], room: int) -> list[str]:
    """As many texts as fit, and one at the least."""
    piece, left = [clip(texts[0], room)], room - len(texts[0])
    for text in texts[1:]:
        if (left := left - len(text)) < 0:
            break
        piece.append(text)
    return piece


async def read(context: JobContext) -> JobFinished:
    params = ReadParams.model_validate(context.params)
    texts = list(map(str, read_experience(await context.shared(params.experience))))
    reading = Reading(source=params.source, room=room_for(params.endpoint))
    if context.restored:
        reading = Reading.model_validate(context.restored.state)
    socket = context.scratch / "distiller.sock"
    async with context.gateway.route(params.endpoint, "distiller", context.emit, socket) as route:
        while reading.done < len(texts):
            piece = first_piece(texts[reading.done :], reading.room)
            is_last = reading.done + len(piece) == len(texts)
            prompt = prompts.PIECE.format(
                unresolved=reading.unresolved or "nothing",
                record="\n\n".join(piece),
                ending="The record ends here." if is_last else "The record goes on in the next piece.",
            )
            try:
                findings = await ask_for(route, prompts.READ, prompt, Findings)
                reading.lessons += findings.lessons
                reading.unresolved = clip(findings.unresolved, reading.room // 10)
            except BadAnswer as error:
                if error.overflow and reading.room > SMALLEST_PIECE:
                    reading.room //= 2
                    continue
                text = f"The distiller drew nothing from a piece of {params.source}: {error}"
                context.emit(Notice(kind="piece_not_read", text=text))
            reading.done += len(piece)
            await context.checkpoint(reading.model_dump(), {})
    return JobFinished(value=reading.model_dump())
