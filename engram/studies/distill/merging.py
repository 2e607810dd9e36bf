"""The job that works lessons into a bank. No skill goes in until it passes the audit."""

import asyncio
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from engram.audit.api import Finding, Protected
from engram.audit.waivers import waive
from engram.banks.bank import EmptyBank, load_bank
from engram.banks.skill import (
    MOST_DESCRIPTION_CHARACTERS,
    MOST_NAME_CHARACTERS,
    SKILL_FILE,
    SkillFile,
    skill_text,
)
from engram.events import EventSink, JobFinished, Notice, Record
from engram.gateway.ask import BadAnswer, ask_for
from engram.gateway.route import Route
from engram.runner.job import JobContext
from engram.settings import Endpoint
from engram.store.manifest import TaskEntry
from engram.studies.distill import prompts
from engram.studies.distill.reading import SMALLEST_PIECE, Reading, first_piece, room_for
from engram.tasks.task import Task

REWRITES = 2
MOST_LESSONS_AT_ONCE = 25  # so that the skills that they change fit in one answer


def _as_name(text: str) -> str:
    if name := re.sub(r"[^a-z0-9]+", "-", text.lower())[:MOST_NAME_CHARACTERS].strip("-"):
        return name
    raise ValueError("a name needs letters or digits")


def _as_text(text: str) -> str:
    if text := text.replace("\0", "").strip():
        return text
    raise ValueError("it is blank")


class Wording(BaseModel):
    description: Annotated[str, Field(max_length=MOST_DESCRIPTION_CHARACTERS), AfterValidator(_as_text)]
    body: Annotated[str, Field(max_length=20_000), AfterValidator(_as_text)]


class Draft(Wording):
    name: Annotated[str, AfterValidator(_as_name)] = Field(description="Small letters and hyphens.")
    lessons: list[int]
    replaces: list[str] = Field(default_factory=list)


class Changes(BaseModel):
    skills: list[Draft] = Field(max_length=50)


class MergeParams(Record):
    endpoint: Endpoint
    bank: str | None  # to start from
    protected: list[TaskEntry]
    waivers: dict[str, str]


class Merging(BaseModel):
    room: int
    done: int = 0  # lessons


async def merge(context: JobContext) -> JobFinished:
    """It needs the jobs that read the trajectories."""
    params = MergeParams.model_validate(context.params)
    readings = [Reading.model_validate(finished.value) for finished in context.needs.values()]
    lessons = dict(enumerate(((each.source, lesson) for each in readings for lesson in each.lessons), 1))
    texts = [
        f"{number}. Wasted: {lesson.wasted}\nEnded by: {lesson.ended_by}\nAdvice: {lesson.advice}"
        for number, (_, lesson) in lessons.items()
    ]
    bank, start = context.scratch / "bank", params.bank
    merging = Merging(room=room_for(params.endpoint))
    if context.restored:
        start, merging = context.restored.folders["bank"], Merging.model_validate(context.restored.state)
    bank.mkdir()
    if start:
        await context.restore(start, bank)
    tasks = [Task(await context.shared(task.folder), task.id) for task in params.protected]
    protected = await asyncio.to_thread(Protected, tasks)
    socket = context.scratch / "distiller.sock"
    async with context.gateway.route(params.endpoint, "distiller", context.emit, socket) as route:
        editor = Editor(bank, route, protected, params.waivers, context.emit)
        while merging.done < len(texts):
            piece = first_piece(texts[merging.done :][:MOST_LESSONS_AT_ONCE], merging.room // 3)
            numbers = range(merging.done + 1, merging.done + len(piece) + 1)
            try:
                await editor.work_in(piece, {number: lessons[number][0] for number in numbers}, merging.room)
            except BadAnswer as error:
                if error.overflow and merging.room > SMALLEST_PIECE:
                    merging.room //= 2
                    continue
                text = f"Lessons {numbers[0]} to {numbers[-1]} of {len(texts)} are not in the bank: {error}"
                context.emit(Notice(kind="lessons_not_merged", text=text))
            merging.done += len(piece)
            await context.checkpoint(merging.model_dump(), {"bank": bank})
    return JobFinished(folders={"bank": await context.store(bank)})


@dataclass
class Editor:
    bank: Path
    route: Route
    protected: Protected
    waivers: dict[str, str]
    emit: EventSink

    def _skills(self) -> dict[str, SkillFile]:
        try:
            return {skill.name.casefold(): skill for skill in load_bank(self.bank).skills}
        except EmptyBank:
            return {}

    async def work_in(self, lessons: list[str], sources: dict[int, str], room: int) -> None:
        shown, unseen, left = [], set(), room * 2 // 3
        for name, skill in self._skills().items():
            left -= len(skill.body) + len(skill.description)
            if left < 0:
                unseen.add(name)
            body = "(No room to show it. A body that you give is added to it.)" if left < 0 else skill.body
            shown.append(skill_text(skill.name, skill.description, body))
        prompt = prompts.LESSONS.format(bank="\n".join(shown), lessons="\n\n".join(lessons))
        for draft in (await ask_for(self.route, prompts.MERGE, prompt, Changes)).skills:
            await self._take(draft, {sources[n] for n in draft.lessons if n in sources}, unseen)

    async def _take(self, draft: Draft, sources: set[str], unseen: set[str]) -> None:
        skills = self._skills()
        old = skills.get(draft.name)
        names = {name.casefold() for name in draft.replaces} - unseen - {draft.name}
        replaced = [skill for name, skill in skills.items() if name in names]
        earlier = [skill for skill in (old, *replaced) if skill]
        sources |= {source for skill in earlier for source in skill.sources}
        if not sources and not earlier:
            self.emit(Notice(kind="skill_dropped", text=f"{draft.name} was dropped: it cites no lesson."))
            return
        if old and draft.name in unseen:
            draft.body = f"{old.body.strip()}\n\n{draft.body}"
        if (text := await self._audited(draft, sorted(sources))) is None:
            return
        for skill in replaced:
            (self.bank / skill.folder / SKILL_FILE).unlink()
            if not any((self.bank / skill.folder).iterdir()):
                (self.bank / skill.folder).rmdir()
        folder = self.bank / (old.folder if old else draft.name)
        while not old and folder.exists():
            folder = folder / draft.name if folder.is_dir() else folder.with_name(f"{folder.name}-2")
        folder.mkdir(exist_ok=True)
        (folder / SKILL_FILE).unlink(missing_ok=True)
        (folder / SKILL_FILE).write_bytes(text.encode(errors="replace"))

    async def _audited(self, draft: Draft, sources: list[str]) -> str | None:
        """The model sees which of its own lines were flagged, and never what they matched."""
        wording: Wording = draft
        reason = ""
        for rewrites in range(REWRITES + 1):
            text = skill_text(draft.name, wording.description, wording.body, sources)
            findings = await asyncio.to_thread(self._flagged, text)
            if not findings:
                if rewrites:
                    self.emit(Notice(kind="skill_rewritten", text=f"{draft.name} was rewritten: {reason}."))
                return text
            reason = f"the audit found it too close to the {findings[0].role} of {findings[0].protected_task}"
            if rewrites == REWRITES:
                break
            passages = dict.fromkeys(match.suspect.text for each in findings for match in each.matches)
            prompt = prompts.FLAGGED.format(skill=text, passages="\n...\n".join(passages))
            try:
                wording = await ask_for(self.route, prompts.REWRITE, prompt, Wording)
            except BadAnswer:
                break
        what = f"A revision of {draft.name}" if draft.name in self._skills() else draft.name
        self.emit(Notice(kind="skill_dropped", text=f"{what} was dropped: {reason}."))
        return None

    def _flagged(self, text: str) -> list[Finding]:
        result = waive(self.protected.check_text(text), self.waivers)
        return [finding for finding in result.findings if finding.verdict != "pass" and not finding.waived]
