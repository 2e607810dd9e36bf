"""Batches of learning tasks, and between them the steps that write the next bank.

A step runs on the driver's machine, where the user's harness is. It is logged like any job, as evolve/N.
"""

import asyncio
import platform
from dataclasses import dataclass, field
from pathlib import Path

from engram.banks.bank import EmptyBank, load_bank
from engram.errors import InputError, RunStopped
from engram.events import Event, JobFinished, Notice, Record, dump_event
from engram.files import scratch_folder
from engram.runner.runner import Runner
from engram.store.keys import LEARNING_ARM, Slot
from engram.store.manifest import BankEntry
from engram.studies.arms import lay_out
from engram.studies.distill.study import distill_slots
from engram.studies.evolve.command import StepFailed, reported_cost, run_command, write_trajectory
from engram.studies.freezing import audit_stored
from engram.studies.making import BUILTIN, Making
from engram.studies.schedule import jobs_for


class Version(Record):
    """The value of a finished step. Its folder `bank` is the bank in force after it."""

    skills: list[str]
    failed: bool
    cost_usd: float | None  # beyond the calls that the run metered


async def evolve(runner: Runner, learning: list[Slot]) -> str:
    """The hash of the last good bank. The first --bank, if there is one, is where it starts."""
    writer = runner.writer
    manifest = writer.run.manifest
    size = manifest.settings.batch_size
    batches = [learning[start : start + size] for start in range(0, len(learning), size)]
    with scratch_folder() as empty:
        bank = next(
            iter(manifest.banks.values()), BankEntry(folder=writer.objects.put_folder(empty), skills=[])
        )
    for number, batch in enumerate(batches, 1):
        await runner.run(jobs_for(writer.run, batch, {LEARNING_ARM: bank} if bank.skills else {}))
        step = Step(runner, batches, number, bank)
        finished = writer.jobs[step.key].finished or await step.take()
        bank = BankEntry(
            folder=finished.folders["bank"], skills=Version.model_validate(finished.value).skills
        )
        for name, folder in finished.folders.items():
            lay_out(writer.objects, folder, writer.run.path / step.key / name)
    return bank.folder


@dataclass
class Step:
    runner: Runner
    batches: list[list[Slot]]
    number: int
    current: BankEntry
    _cost_usd: float | None = 0
    _folders: dict[str, str] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return f"evolve/{self.number}"

    async def take(self) -> JobFinished:
        writer = self.runner.writer
        command, bank = str(writer.run.manifest.settings.evolve), self.current
        merged = None
        if command == BUILTIN:
            merged = await distill_slots(self.runner, self.batches[self.number - 1], bank.folder, self.number)
        elif self.runner.stop_reason:
            raise RunStopped(self.runner.stop_reason)
        attempt = writer.begin(self.key, platform.node())
        events: list[Event] = []
        try:
            bank = await asyncio.to_thread(self._check, merged or await self._run(command))
        except StepFailed as failure:
            place = "" if merged else f" Its output is in {self.key}/output.log in the run."
            text = f"Step {self.number} of --evolve failed, so the last good bank stays: {failure}.{place}"
            events.append(Notice(kind="evolve_step_failed", text=text))
        version = Version(skills=bank.skills, failed=bool(events), cost_usd=self._cost_usd)
        finished = JobFinished(folders={"bank": bank.folder, **self._folders}, value=version.model_dump())
        writer.append(self.key, attempt, [dump_event(event, attempt) for event in [*events, finished]])
        writer.sync(self.key)
        return finished

    async def _run(self, command: str) -> str:
        writer = self.runner.writer
        making = Making.of(writer.run.manifest)
        with scratch_folder() as scratch:
            await asyncio.to_thread(self._hand_over, scratch)
            variables = {
                "ENGRAM_BATCH": str(self.number),
                "ENGRAM_TRAJECTORIES": str(scratch / "trajectories"),
                "ENGRAM_BANK": str(scratch / "bank"),
                "ENGRAM_NEXT_BANK": str(scratch / "next-bank"),
                "ENGRAM_COST_FILE": str(scratch / "cost"),
            }
            log = writer.run.path / self.key / "output.log"
            try:
                await run_command(
                    command, making.evolve_folder, variables, log, making.evolve_minutes, self._stop_reason
                )
            finally:
                self._cost_usd = reported_cost(scratch / "cost")
            try:
                load_bank(scratch / "next-bank").copy_to(scratch / "copy")
            except (InputError, PermissionError) as error:
                problem = str(error).replace(str(scratch / "next-bank"), "$ENGRAM_NEXT_BANK")
                raise StepFailed(problem.rstrip(".")) from None
            return writer.objects.put_folder(scratch / "copy")

    def _stop_reason(self) -> str | None:
        return self.runner.stop_reason

    def _hand_over(self, scratch: Path) -> None:
        writer = self.runner.writer
        for name in ("bank", "next-bank"):
            writer.objects.restore(self.current.folder, scratch / name)
        for number, batch in enumerate(self.batches[: self.number], 1):
            for slot in batch:
                write_trajectory(
                    writer.run, writer.objects, slot, number, scratch / "trajectories" / slot.task
                )

    def _check(self, folder: str) -> BankEntry:
        """Against the learning tasks still to come. The last version is audited when it is frozen."""
        writer = self.runner.writer
        manifest = writer.run.manifest
        ids = {slot.task for batch in self.batches[self.number :] for slot in batch}
        tasks = [task for task in manifest.tasks if task.id in ids]
        shown_as = Path(self.key, "refused")
        try:
            bank = audit_stored(writer.objects, folder, shown_as, tasks, Making.of(manifest).waivers)
        except EmptyBank:
            raise StepFailed("it left no skill") from None
        if bank.audit.verdict == "reject":
            self._folders["refused"] = folder
            worst = next(f for f in bank.audit.findings if f.verdict == "reject" and not f.waived)
            raise StepFailed(f"the audit rejected its bank, since {worst}")
        return bank.entry(None)
