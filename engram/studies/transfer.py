"""The study behind `engram run` and `engram evaluate`: learn, make a bank, audit, freeze and compare."""

from engram.runner.runner import Runner
from engram.store.keys import LEARNING_ARM, Slot, scheduled_slots
from engram.studies.arms import lay_out_banks
from engram.studies.making import awaits_bank, is_rejected
from engram.studies.schedule import jobs_for


async def conduct(runner: Runner) -> None:
    run = runner.writer.run
    slots = scheduled_slots(run.manifest)
    if awaits_bank(run.manifest):
        await _make_bank(runner, [slot for slot in slots if slot.arm == LEARNING_ARM])
    lay_out_banks(runner.writer)
    if not is_rejected(run.manifest):
        await runner.run(jobs_for(run, [slot for slot in slots if slot.arm != LEARNING_ARM]))


async def _make_bank(runner: Runner, learning: list[Slot]) -> None:
    from engram.studies.distill.study import distill_slots
    from engram.studies.evolve.study import evolve
    from engram.studies.freezing import audit_made_bank, freeze

    writer = runner.writer
    if writer.run.manifest.settings.evolve:
        folder = await evolve(runner, learning)
    else:
        await runner.run(jobs_for(writer.run, learning))
        folder = await distill_slots(runner, learning)
    freeze(writer, await audit_made_bank(writer, folder))
