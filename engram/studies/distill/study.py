"""Laying out the distiller's jobs, and the study behind `engram distill`."""

import asyncio
from collections.abc import Mapping, Sequence
from pathlib import Path

from engram.banks.bank import RECORD_FILE
from engram.errors import RunStopped
from engram.files import remove
from engram.runner.job import Job
from engram.runner.runner import Runner
from engram.store.keys import Slot
from engram.store.manifest import BankEntry
from engram.store.objects import Objects
from engram.studies.arms import BankRecord, hash_of_copy
from engram.studies.distill.reading import ReadParams
from engram.studies.experience import store_experience
from engram.studies.freezing import audit_made_bank, freeze
from engram.studies.making import Making


async def distill(runner: Runner, sources: Mapping[str, str], bank: str | None = None, round: int = 1) -> str:
    """The hash of `bank` with the lessons of these stored experiences worked in."""
    from engram.studies.distill.merging import MergeParams

    manifest = runner.writer.run.manifest
    making, endpoint = Making.of(manifest), manifest.settings.roles["distiller"]
    jobs = [
        Job(
            f"distill/{round}/read-{number}",
            "engram.studies.distill.reading:read",
            ReadParams(endpoint=endpoint, source=source, experience=folder).model_dump(mode="json"),
        )
        for number, (source, folder) in enumerate(sources.items(), 1)
    ]
    params = MergeParams(endpoint=endpoint, bank=bank, protected=making.protected, waivers=making.waivers)
    merging = Job(
        f"distill/{round}/merge",
        "engram.studies.distill.merging:merge",
        params.model_dump(mode="json"),
        needs=[job.key for job in jobs],
    )
    return (await runner.run([*jobs, merging]))[merging.key].folders["bank"]


async def distill_slots(
    runner: Runner, slots: Sequence[Slot], bank: str | None = None, round: int = 1
) -> str:
    """From the run's own learning trajectories."""
    run, objects = runner.writer.run, runner.writer.objects
    sources = {slot.task: await asyncio.to_thread(store_experience, run, slot, objects) for slot in slots}
    return await distill(runner, sources, bank, round)


async def conduct(runner: Runner) -> None:
    writer = runner.writer
    making = Making.of(writer.run.manifest)
    bank = await audit_made_bank(writer, await distill(runner, making.sources))
    if making.out and bank.skills and bank.audit != "reject":
        _deliver(bank, writer.objects, Path(making.out))
    freeze(writer, bank)


def _deliver(bank: BankEntry, objects: Objects, out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        if hash_of_copy(out) != bank.folder:
            raise RunStopped(f"{out} now holds something else, which is left as it is. Move it away.")
        return
    draft = out.with_name(f".{out.name}.draft")
    remove(draft)
    objects.restore(bank.folder, draft)
    (draft / RECORD_FILE).write_text(
        BankRecord(making_cost_usd=bank.making_cost_usd).model_dump_json() + "\n"
    )
    draft.rename(out)
