"""What a tick does, as a generator that yields its calls to peers.

The code between two yields is one transaction, so what precedes a call is on disk before it is made,
and anything read before a yield may be out of date after it.
"""

from collections.abc import Generator
from typing import Any

from mergeq import peers
from mergeq.records import Records, Ticket, Trial, ticket_of
from plumbing import now

Script = Generator[peers.Call, Any, None]
SILENCE = 3600


class Conductor:
    def __init__(self, records: Records) -> None:
        self.records = records

    def tick(self) -> Script:
        records = self.records
        if (trial := records["trial"]) and trial["moving"]:
            if (yield peers.contains(trial["sha"])):
                self.landed(trial)
            else:
                records["trial"] = trial | {"moving": False}
        for change in records.unmerged():
            if change.gap:
                for event in (yield peers.events(change.number)):
                    records.hear(event)
        while True:
            trial = records.live_trial()
            if trial is None:
                records.end_trial()
                if not (tickets := self.pick()):
                    return
                yield from self.assemble(tickets)
            elif trial["building_since"] is None:
                yield from self.recover_build(trial)
            elif (verdict := self.verdict(trial)) == "running":
                if now().timestamp() < trial["building_since"] + SILENCE:
                    return
                yield from self.chase(trial)
            elif any(records.change(ticket["change"]).gap for ticket in trial["tickets"]):
                return
            elif verdict == "passed":
                yield from self.land(trial)
            else:
                self.failed(trial["tickets"])

    def pick(self) -> list[Ticket]:
        lots = self.records["lots"] = list(filter(None, map(self.records.standing, self.records["lots"])))
        if lots:
            return lots[0]
        ready = (ticket_of(change) for change in self.records.queue() if not change.gap)
        return list(filter(None, ready))[: self.records["settings"]["batch"]]

    def assemble(self, tickets: list[Ticket]) -> Script:
        records = self.records
        base = yield peers.main()
        while tickets:
            outcome = yield peers.merge(base, [ticket["head"] for ticket in tickets])
            if records.standing(tickets) != tickets:
                return
            if isinstance(outcome, str):
                records["trials"] += 1
                trial = records["trial"] = Trial(
                    ref=f"trial-{records['trials']}",
                    tickets=tickets,
                    jobs=records["settings"]["jobs"],
                    base=base,
                    sha=outcome,
                    building_since=None,
                    moving=False,
                )
                yield peers.start_build(trial["ref"], trial["sha"])
                self.building(trial)
                return
            if outcome == 0:
                self.blame(tickets[0], "conflict")
            self.take_from_lots([tickets.pop(outcome)])

    def building(self, trial: Trial) -> None:
        trial["building_since"] = now().timestamp()
        self.records["trial"] = trial

    def recover_build(self, trial: Trial) -> Script:
        if (yield peers.reports(trial["ref"])) is None:
            yield peers.start_build(trial["ref"], trial["sha"])
        self.building(trial)

    def chase(self, trial: Trial) -> Script:
        for report in (yield peers.reports(trial["ref"])) or []:
            self.records.note(report)
        if self.verdict(trial) == "running":
            self.records.end_trial()

    def verdict(self, trial: Trial) -> str:
        return min(map(self.records.status, trial["jobs"]), key=["failed", "running", "passed"].index)

    def land(self, trial: Trial) -> Script:
        self.records["trial"] = trial | {"moving": True}
        if (yield peers.move_main(trial["base"], trial["sha"])):
            self.landed(trial)
        else:
            self.records.end_trial()

    def landed(self, trial: Trial) -> None:
        for ticket in trial["tickets"]:
            self.records.land(ticket["change"], ticket["head"])
        self.records.end_trial()

    def failed(self, tickets: list[Ticket]) -> None:
        self.records.end_trial()
        self.take_from_lots(tickets)
        if len(tickets) == 1:
            self.blame(tickets[0], "failed")
        else:
            cut = len(tickets) // 2
            self.records["lots"] = [tickets[:cut], tickets[cut:], *self.records["lots"]]

    def blame(self, ticket: Ticket, state: str) -> None:
        self.records.blame(ticket["change"], self.records.change(ticket["change"]).seq, state)

    def take_from_lots(self, tickets: list[Ticket]) -> None:
        self.records["lots"] = [[each for each in lot if each not in tickets] for lot in self.records["lots"]]
