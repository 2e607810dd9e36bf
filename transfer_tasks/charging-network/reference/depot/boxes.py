# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""What can be known of an old box, which names no budget in its log and never falls back."""

from dataclasses import dataclass

from depot.curves import flat, lowest_value
from depot.wiring import Charger, usable


@dataclass
class Box:
    charger: Charger
    folder: str
    budget: int
    # The last tick in the log once the budget was in the file; None until it is known to be there.
    written_at: int | None = None

    def observe(self, tick: int, level: int) -> None:
        # A tick that was under way may have read any older budget, until its line shows what came of it.
        if self.written_at is not None and tick > self.written_at:
            self.charger.set_ceiling(flat(max(level, self.budget)))

    def plan(self, cut: int | None, now: int) -> None:
        kept = self.budget if cut is None else cut
        budget = usable(min(self.charger.share, max(lowest_value(self.charger.room(now)), kept)))
        if budget != self.budget:
            self.budget, self.written_at = budget, None
            self.charger.set_ceiling(flat(max(budget, lowest_value(self.charger.ceiling))))
