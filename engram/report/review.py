"""A seeded sample of trajectories for people to rate, with the arm hidden."""

import itertools
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from engram.analysis.ratings import QUESTIONS, SHEET_COLUMNS, sample_id
from engram.analysis.transcript import entries
from engram.errors import InputError
from engram.events import Event, OfferedSkill, SkillsOffered
from engram.measures.row import UNMEASURED, measure
from engram.measures.skills import SkillWatcher
from engram.measures.table import csv_text
from engram.report.html import render
from engram.store.keys import LEARNING_ARM, Slot, scheduled_slots
from engram.store.run import Run


def export_review(run: Run, size: int, folder: Path, seed: int | None = None) -> list[Slot]:
    """Write index.html, a page per sample and ratings.csv. The seed defaults to the run's."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and may hold ratings. Choose an empty folder with --out.")
    finished, skills = _survey(run)
    if not 1 <= size <= len(finished):
        raise InputError(
            f"--review {size}: {run.path} has {len(finished)} finished trajectories. "
            + (f"Ask for 1 to {len(finished)}." if finished else "Resume it first.")
        )
    chosen = _sample(finished, size, run.manifest.settings.seed if seed is None else seed)
    samples = sorted((sample_id(run, slot), slot) for slot in chosen)
    blind = _Blindfold(skills, run.manifest.arms)
    folder.mkdir(parents=True, exist_ok=True)
    for name, slot in samples:
        transcript = entries(blind.over(run.history(slot.trajectory_key).kept), run.history(slot.grade_key))
        page = render("sample.html", name=name, task=slot.task, transcript=transcript)
        (folder / f"{name}.html").write_text(page, encoding="utf-8")
    rows = [(name, slot.task) for name, slot in samples]
    index = render("review.html", samples=rows, questions=QUESTIONS, material=sorted(blind.material))
    (folder / "index.html").write_text(index, encoding="utf-8")
    blanks = [None] * (len(SHEET_COLUMNS) - 2)
    (folder / "ratings.csv").write_text(csv_text(SHEET_COLUMNS, ([*row, *blanks] for row in rows)), "utf-8")
    return chosen


def _survey(run: Run) -> tuple[list[Slot], list[OfferedSkill]]:
    finished: list[Slot] = []
    skills: dict[tuple[str, ...], OfferedSkill] = {}
    for slot in scheduled_slots(run.manifest):
        history = run.history(slot.trajectory_key)
        if measure(slot, history, run.history(slot.grade_key)).outcome not in UNMEASURED:
            finished.append(slot)
        offers = [event for event in history.kept if isinstance(event, SkillsOffered)]
        skills |= {(skill.name, *skill.paths): skill for offer in offers for skill in offer.skills}
    # Learning tasks run in one arm only, so their names would give it away.
    return [slot for slot in finished if slot.arm != LEARNING_ARM] or finished, list(skills.values())


def _sample(slots: list[Slot], size: int, seed: int) -> list[Slot]:
    """As many from each arm as can be."""
    shuffled = random.Random(seed).sample(slots, len(slots))
    by_arm: dict[str, list[Slot]] = {}
    for slot in shuffled:
        by_arm.setdefault(slot.arm, []).append(slot)
    return [slot for turn in itertools.zip_longest(*by_arm.values()) for slot in turn if slot][:size]


class _Blindfold:
    """Takes out what would tell the arm, by one rule for every arm, and leaves no mark where it did."""

    def __init__(self, skills: list[OfferedSkill], arms: list[str]) -> None:
        self.material: set[str] = set()  # what the samples read from banks, for the question on copying
        self._skills = skills
        names = {skill.name for skill in skills} | set(arms)
        paths = {path for skill in skills for path in skill.paths}
        # A one-word name such as `retry` is also a word of the work itself, so code keeps it.
        self._in_code = _any_of({"skill", "skills", *paths, *(name for name in names if "-" in name)})
        self._in_prose = _any_of({"skill", "skills", *paths, *names})

    def over(self, events: list[Event]) -> Iterator[Event]:
        watcher = SkillWatcher(self._skills)
        for event in events:
            if event.type == "tool_call":
                if event.server or watcher.opened_by(event):  # a memory is a tool server
                    self.material.add(event.output)
                elif not self._touches_a_bank(event.command or f"{event.tool} {json.dumps(event.arguments)}"):
                    command = event.command and self._lines(event.command)
                    yield event.model_copy(update={"command": command, "output": self._lines(event.output)})
            elif event.type == "agent_said":
                if text := self._sentences(event.text):
                    yield event.model_copy(update={"text": text})
            elif event.type == "turn_ended":
                yield event.model_copy(update={"reply": self._sentences(event.reply or "")})
            elif event.type == "compacted":
                yield event.model_copy(update={"summary": ""})
            elif event.type not in ("skills_offered", "model_call"):  # step numbers would show the gaps
                yield event

    def _touches_a_bank(self, asked: str) -> bool:
        return bool(self._in_code.search(asked.partition("\n")[0]))

    def _lines(self, text: str) -> str:
        return "".join(line for line in text.splitlines(keepends=True) if not self._in_code.search(line))

    def _sentences(self, text: str) -> str:
        parts = re.split(r"(?<=[.!?] )|(?<=\n)", text)
        return "".join(part for part in parts if not self._in_prose.search(part)).strip()


def _any_of(words: set[str]) -> re.Pattern[str]:
    choices = "|".join(map(re.escape, sorted(words)))
    return re.compile(rf"(?<![a-z0-9])({choices})(?![a-z0-9])", re.IGNORECASE)
