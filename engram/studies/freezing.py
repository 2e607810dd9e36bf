"""Auditing the bank that a run made, and fixing it in the manifest."""

import asyncio
from collections.abc import Mapping, Sequence
from pathlib import Path

from engram.analysis.digest import digest_run, total_spend
from engram.banks.bank import EmptyBank, load_bank
from engram.files import scratch_folder
from engram.settings import PLACEBO
from engram.store.keys import LEARNING_ARM
from engram.store.manifest import BankEntry, TaskEntry
from engram.store.objects import Objects
from engram.store.writer import Writer
from engram.studies.arms import AuditedBank, audit_bank, placebo_entry, save_audit
from engram.studies.making import Making, made_arm
from engram.tasks.task import Task


def audit_stored(
    objects: Objects, folder: str, shown_as: Path, tasks: Sequence[TaskEntry], waivers: Mapping[str, str]
) -> AuditedBank:
    """Against the run's own copies of the tasks."""
    from engram.audit.api import Protected

    with scratch_folder() as scratch:
        objects.restore(folder, scratch / "bank")
        bank = load_bank(scratch / "bank")
        for task in tasks:
            objects.restore(task.folder, scratch / "tasks" / task.id)
        protected = Protected([Task(scratch / "tasks" / task.id) for task in tasks])
        places = {bank.path: shown_as, scratch / "tasks": Path()}
        return AuditedBank(folder, bank.names, audit_bank(bank, protected, waivers, places))


async def audit_made_bank(writer: Writer, folder: str) -> BankEntry:
    run = writer.run
    making, arm = Making.of(run.manifest), str(made_arm(run.manifest))
    digest = await asyncio.to_thread(digest_run, run)
    learning = [trajectory for trajectory in digest.trajectories if trajectory.slot.arm == LEARNING_ARM]
    cost = total_spend(learning, [*digest.distilling_usd, making.sources_cost_usd])
    try:
        bank = await asyncio.to_thread(
            audit_stored, writer.objects, folder, Path("banks", arm), making.protected, making.waivers
        )
    except EmptyBank:
        return BankEntry(folder=folder, skills=[], making_cost_usd=cost)
    save_audit(writer, arm, bank.audit)
    return bank.entry(cost)


def freeze(writer: Writer, bank: BankEntry) -> None:
    manifest = writer.run.manifest
    arm = str(made_arm(manifest))
    banks = {arm: bank, **manifest.banks}
    if PLACEBO in manifest.arms and bank.skills:
        banks[PLACEBO] = placebo_entry(banks, arm, manifest.settings.seed, writer.objects)
    writer.save_manifest(manifest.model_copy(update={"banks": banks}))
