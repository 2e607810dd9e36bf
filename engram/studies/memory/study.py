"""The study behind `engram memory run`: a chain of prompts for each arm and repeat."""

import asyncio
import random

from engram.errors import CheckFailed
from engram.files import remove
from engram.measures.judged import judge_key
from engram.measures.row import grade_of
from engram.runner.job import Job
from engram.runner.runner import Runner
from engram.store.keys import Slot, scheduled_slots
from engram.store.run import Run
from engram.store.writer import Writer
from engram.studies.memory.arms import NONE, conditions
from engram.studies.memory.jobs import PromptParams
from engram.studies.memory.plan import PATCHED, Plan
from engram.studies.schedule import in_groups

JOBS = "engram.studies.memory.jobs"


def jobs_for(run: Run) -> list[Job]:
    """The arms of a prompt start together. A prompt that has failed holds up the rest of its arm."""
    manifest = run.manifest
    plan, seed = Plan.model_validate(manifest.study_settings), manifest.settings.seed
    prompts = [task.id for task in manifest.tasks]
    before = dict(zip(prompts[1:], prompts, strict=False))
    jobs = []
    for name, group in in_groups(scheduled_slots(manifest), seed).items():
        # One order for the whole group, so that a judge's liking for a position favours no arm.
        offered = list(conditions(manifest.arms).items())
        random.Random(f"{seed}/{name}/guess").shuffle(offered)
        for slot in group:
            params = PromptParams(
                prompt=slot.task,
                arm=slot.arm,
                conditions=dict(offered),
                plan=plan,
                settings=manifest.settings,
                run=run.path.resolve(),
            ).model_dump(mode="json")
            key = slot.trajectory_key
            if manifest.is_calibration:
                jobs += [Job(key, f"{JOBS}:calibrate", params)]
            else:
                needs = [slot._replace(task=before[slot.task]).trajectory_key] if slot.task in before else []
                jobs += [
                    Job(key, f"{JOBS}:play", params, needs, group=name),
                    Job(judge_key(slot), f"{JOBS}:judge", params, [key]),
                ]
            jobs += [Job(slot.grade_key, f"{JOBS}:grade", params, [key], spends=False)]
    return jobs


async def conduct(runner: Runner) -> None:
    run = runner.writer.run
    await runner.run(jobs_for(run))
    if not run.manifest.is_calibration:
        await asyncio.to_thread(lay_out_memories, runner.writer)
    elif faults := [fault for slot in scheduled_slots(run.manifest) if (fault := _unproven(run, slot))]:
        raise CheckFailed("The series is not proven.\n" + "\n".join(dict.fromkeys(faults)))


def _unproven(run: Run, slot: Slot) -> str | None:
    graded = grade_of(run.history(slot.grade_key))
    assert graded is not None
    failed = [case for case in graded.cases if case.status != "passed"]
    if slot.arm != PATCHED:
        return None if failed else f"{slot.task}: its hidden tests pass without the reference patch."
    if not failed:
        return None
    last_line = failed[0].message.strip().rpartition("\n")[2]
    return f"{slot.task}: {failed[0].name} fails with the reference patch: {last_line!r}"


def lay_out_memories(writer: Writer) -> None:
    """What each arm ended up remembering, for people to open."""
    manifest = writer.run.manifest
    for slot in scheduled_slots(manifest):
        target = writer.run.path / "memories" / slot.arm / str(slot.repeat)
        finished = writer.jobs[slot.trajectory_key].finished
        if slot.task == manifest.tasks[-1].id and slot.arm != NONE and finished and not target.exists():
            draft = target.with_name(f".{target.name}")
            remove(draft)
            writer.objects.restore(finished.folders["memory"], draft, skip={".git"})
            draft.rename(target)
