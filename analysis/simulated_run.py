"""Writes a run folder from random numbers, for the report's tests, benchmark and picture.

No model and no agent is involved. The effect is whatever `ARMS` plants, and is no evidence about skills.
"""

import random
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from engram import events as ev
from engram.measures.row import read_row
from engram.measures.table import results_csv
from engram.settings import Endpoint, Settings
from engram.store.keys import LEARNING_ARM, Slot, scheduled_slots
from engram.store.manifest import BankEntry, Contrast, Manifest, TaskEntry
from engram.store.run import Run
from engram.store.writer import Writer

ARMS = {"baseline": 1.0, "bank": 0.6, "placebo": 1.0}  # the steps of each arm, over the baseline's
SKILLS = ["atomic-writes", "fencing-tokens", "replay-tests", "zone-rules"]
CAPABILITIES = ["contention", "crash-safety", "idempotency", "ordering", "domain"]
NOTICE = "Simulated data: random numbers with a planted effect. No model ran: no evidence about skills."


def simulate_run(
    path: Path,
    *,
    tasks: int = 13,
    repeats: int = 3,
    arms: Mapping[str, float] = ARMS,
    steps: int = 60,
    spread: float = 0.25,
    output_characters: int = 200,
    learning_tasks: int = 0,
    seed: int = 0,
    **settings: Any,
) -> Run:
    banks = [arm for arm in arms if arm != "baseline"]
    model = Endpoint(model="openai:simulated")
    usual = {"agent": "builtin", "roles": {"agent": model, "user": model}, "tasks": "transfer"}
    names = [f"lesson-{n:02}" for n in range(1, learning_tasks + 1)] + [
        f"task-{n:02}" for n in range(1, tasks + 1)
    ]
    manifest = Manifest(
        study="evaluate" if learning_tasks else "run",
        created=datetime.fromtimestamp(1_790_000_000 + seed, UTC),
        settings=Settings.model_validate({**usual, "repeats": repeats, "seed": seed, **settings}),
        versions={"engram": "simulated"},
        tasks=[
            TaskEntry(
                id=name, split="transfer" if "task" in name else "learning", folder=_hash(name), stages=1
            )
            for name in names
        ],
        arms=list(arms),
        banks={arm: BankEntry(folder=_hash(arm), skills=SKILLS, audit="pass") for arm in banks},
        primary=Contrast(arm=banks[0], versus="baseline", metric="coding_seconds") if banks else None,
    )
    run = Run(path)
    path.mkdir(parents=True)
    Writer(run).save_manifest(manifest)
    chance = random.Random(seed)
    sizes = {name: steps * chance.lognormvariate(0, 1.6 * spread) for name in names}
    text = " ".join(f"{chance.getrandbits(20):x}" for _ in range(output_characters * 20))
    for slot in scheduled_slots(manifest):
        length = sizes[slot.task] * arms.get(slot.arm, 1) * chance.lognormvariate(0, spread)
        outputs = (text[start : start + output_characters] for start in _starts(chance, len(text) // 2))
        write_job(run, slot.trajectory_key, _trajectory(slot, max(2, round(length)), chance, outputs))
        write_job(run, slot.grade_key, [_grade(chance), ev.JobFinished()])
    if learning_tasks:
        write_job(run, "distill/merge", [_call("distiller", 0, 1, 400_000), ev.JobFinished()])
    write_job(run, "simulation", [ev.Notice(kind="simulated", text=NOTICE), ev.JobFinished()])
    write_results(run)
    return run


def write_job(run: Run, key: str, events: Iterable[ev.Event]) -> None:
    run.log_path(key).parent.mkdir(parents=True, exist_ok=True)
    run.log_path(key).write_text("".join(event.model_dump_json() + "\n" for event in events), "utf-8")


def write_results(run: Run) -> None:
    run.results_path.write_text(
        results_csv(read_row(run, slot) for slot in scheduled_slots(run.manifest)), "utf-8"
    )


def _hash(name: str) -> str:
    return sha256(name.encode()).hexdigest()


def _starts(chance: random.Random, below: int) -> Iterator[int]:
    while True:
        yield chance.randrange(below)


def _call(role: ev.Role, started: float, at: float, context: int) -> ev.ModelCall:
    usage = ev.Usage(context_tokens=context, output_tokens=300)
    return ev.ModelCall(
        role=role, model="simulated", started=started, at=at, usage=usage, cost_usd=context / 1e6
    )


def _trajectory(slot: Slot, steps: int, chance: random.Random, outputs: Iterator[str]) -> Iterator[ev.Event]:
    now, context, to_open = 0.0, 3000, []
    yield ev.AttemptStarted(node="simulated", at=now)
    if slot.arm not in ("baseline", LEARNING_ARM):
        yield ev.SkillsOffered(
            skills=[ev.OfferedSkill(name=name, paths=[f"/skills/{name}"]) for name in SKILLS]
        )
        to_open = chance.sample(SKILLS[:3], 1 if slot.arm == "placebo" else 2)
    yield ev.StageStarted(stage=1, name="first version")
    yield ev.UserSpoke(kind="opening", text=f"Please build {slot.task}. The details are in the workspace.")
    yield ev.TurnStarted(turn=1, at=now)
    for step in range(steps):
        answered = now + chance.uniform(4, 14)
        yield _call("agent", now, answered, context)
        now, context = answered + chance.uniform(0.1, 3), context + chance.randrange(200, 1400)
        if to_open:
            name = to_open.pop()
            yield ev.AgentSaid(text=f"The {name} skill looks relevant. I will plan first.")
            command, output, failed = (
                f"cat /skills/{name}/SKILL.md",
                f"name: {name}\nSimulated advice.",
                False,
            )
        else:
            failed = chance.random() < 0.2
            command, output = "python -m pytest -q" if failed else f"cat part_{step}.py", next(outputs)
        yield ev.ToolCall(
            tool="bash", arguments={"command": command}, command=command, output=output, failed=failed,
            started=answered, at=now,
        )  # fmt: skip
        if context > 180_000:
            context = 8000
            yield ev.Compacted(summary="The work so far.")
    yield ev.TurnEnded(turn=1, at=now, reply="It is built, and the checks pass.", cpu_seconds=steps / 2)
    yield ev.LinesChanged(written=12 * steps, removed=chance.randrange(3 * steps))
    yield ev.ChecksRan(stage=1, total=6, failures=[])
    yield ev.StageEnded(stage=1, passed=True)
    yield ev.TrajectoryEnded(outcome="delivered")
    yield ev.JobFinished()


def _grade(chance: random.Random) -> ev.Graded:
    cases = [
        ev.CaseResult(
            name=f"test_{capability.replace('-', '_')}_{number}",
            capability=capability,
            status="passed" if chance.random() < 0.85 else "failed",
        )
        for capability in CAPABILITIES
        for number in range(1, 9)
    ]
    return ev.Graded(cases=cases, isolation="separate")
