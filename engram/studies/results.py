"""What a run keeps beside its logs for people to open: results.csv and the final workspaces."""

import asyncio
from collections.abc import Callable

from engram.events import AttemptFailed, AttemptStarted, Event, JobFinished
from engram.files import remove, write_atomically
from engram.measures.row import UNMEASURED, Row, read_row
from engram.measures.table import results_csv
from engram.store.keys import Slot, scheduled_slots
from engram.store.writer import Writer

REFRESH_SECONDS = 0.5


class Results:
    """Both are made from the logs, afresh at each resume. Every scheduled trajectory has its row."""

    def __init__(self, writer: Writer, tell: Callable[[str], None]) -> None:
        self.on_row: Callable[[Row], None] = lambda row: None
        self._writer = writer
        self._tell = tell
        slots = scheduled_slots(writer.run.manifest)
        self.rows = {slot: self._read(slot) for slot in slots}
        self._slots = {key: slot for slot in slots for key in (slot.trajectory_key, slot.grade_key)}
        self._stale: set[Slot] = set()
        self._save()
        writer.watchers.append(self._watch)

    def _watch(self, key: str, event: Event) -> None:
        if (slot := self._slots.get(key)) and (
            isinstance(event, JobFinished)
            or (isinstance(event, AttemptFailed) and event.gave_up)
            or (isinstance(event, AttemptStarted) and self.rows[slot].outcome == "infrastructure_error")
        ):
            self._stale.add(slot)

    async def keep_fresh(self, until: asyncio.Event) -> None:
        while not until.is_set() or self._stale:
            if not self._stale:
                await asyncio.sleep(REFRESH_SECONDS / 5)
                continue
            stale, self._stale = self._stale, set()
            for slot in sorted(stale):
                before, self.rows[slot] = self.rows[slot], await asyncio.to_thread(self._read, slot)
                if self.rows[slot].outcome not in ("unfinished", before.outcome):
                    self.on_row(self.rows[slot])
            await asyncio.to_thread(self._save)
            await asyncio.sleep(0 if until.is_set() else REFRESH_SECONDS)

    def _read(self, slot: Slot) -> Row:
        row = read_row(self._writer.run, slot)
        if row.outcome not in UNMEASURED:
            self._lay_out_workspace(slot)
        return row

    def _save(self) -> None:
        write_atomically(
            self._writer.run.results_path, results_csv(self.rows.values()).encode(), durable=False
        )

    def _lay_out_workspace(self, slot: Slot) -> None:
        finished = self._writer.jobs[slot.trajectory_key].finished
        target = self._writer.run.path / "workspaces" / slot.task / slot.arm / str(slot.repeat)
        if finished and "workspace" in finished.folders and not target.exists():
            draft = target.with_name(f".{target.name}")
            remove(draft)
            try:
                # An agent's .git can hold hooks and settings that would run on the reader's machine.
                self._writer.objects.restore(finished.folders["workspace"], draft, skip={".git"})
                draft.rename(target)
            except OSError as error:
                # Some disks take no links, or no two names that differ in case. That must not end the run.
                remove(draft)
                self._tell(f"{target} is not written, and no result depends on it. {error.strerror}.")
