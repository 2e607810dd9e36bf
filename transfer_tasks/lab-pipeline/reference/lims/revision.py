# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""One request's changes to the journal, and their consequences, drawn once at its end."""

from lims import calls, recalls, reports, shares, subtotals, volumes
from lims.cones import Downstream, Place
from lims.entries import Effects
from lims.fields import Json
from lims.labware import Shelf
from lims.store import DAWN, Store
from lims.survey import Survey


class Revision:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.shelf = Shelf(store)
        self.altered: list[Place] = []
        self.readings: set[str] = set()  # to be judged afresh
        self._rewashed: set[str] = set()
        self._draws: list[Place] = []
        self._moved: list[subtotals.Movement] = []
        # Both are taken before the change: a lifted recall has to be followed as far as it had got.
        self._washes_survived = recalls.washes_survived(store)
        self._last_reading: int = store.value("SELECT max(moment) FROM readings") or DAWN

    def enter(self, body: Json, moment: int) -> None:
        effects = Effects(body, moment, self.shelf)
        for statement, rows in (
            ("INSERT INTO contacts VALUES (?, ?, ?, ?)", effects.contacts),
            ("INSERT INTO additions VALUES (?, ?, ?, ?)", effects.additions),
            ("INSERT INTO washes VALUES (?, ?)", effects.washes),
            ("INSERT INTO movements VALUES (?, ?, ?)", effects.movements),
        ):
            if rows:
                self.store.run_many(statement, rows)
        self._note(effects, effects.movements)

    def remove(self, body: Json, moment: int) -> None:
        effects = Effects(body, moment, self.shelf)
        for statement, rows in (
            ("DELETE FROM contacts WHERE target = ? AND moment = ?", effects.contacts),
            ("DELETE FROM additions WHERE vessel = ? AND moment = ?", effects.additions),
            ("DELETE FROM washes WHERE vessel = ? AND moment = ?", effects.washes),
            ("DELETE FROM movements WHERE vessel = ? AND moment = ?", effects.movements),
        ):
            self.store.run_many(statement, [row[:2] for row in rows])
        self._note(effects, [(vessel, moment, -ul) for vessel, _, ul in effects.movements])

    def _note(self, effects: Effects, moved: list[subtotals.Movement]) -> None:
        volumes.shift(self.store, moved)
        self._moved += moved
        self._draws += effects.draws
        self.altered += effects.altered()
        self._rewashed.update(vessel for vessel, _ in effects.washes)

    def enter_reading(self, name: str, body: Json, moment: int) -> None:
        self.store.run(
            """INSERT INTO readings (id, vessel, moment, assay, control) VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT (id) DO UPDATE SET vessel = ?2, moment = ?3, assay = ?4, control = ?5""",
            (name, body["vessel"], moment, body["assay"], body["control"]),
        )
        self.readings.add(name)

    def remove_reading(self, name: str) -> None:
        self.store.run("DELETE FROM readings WHERE id = ?", (name,))
        self.readings.add(name)

    def settle(self) -> None:
        subtotals.update(self.store, self._moved)
        self.altered += shares.stirred_by(self.store, self._draws)
        for vessel in self._rewashed:
            volumes.rebase(self.store, vessel)
        # The journal as it now stands is enough: a path that is gone began, after its last missing
        # link, at an altered place.
        origins = [place for place in self.altered if place[1] < self._last_reading]
        crossed = max(self._washes_survived, recalls.washes_survived(self.store))
        self.readings |= Downstream(self.store, origins, crossed).readings
        reports.mark_changed(self.store, calls.revise(self.store, self._judge()))

    def _judge(self) -> dict[str, calls.Evidence]:
        """Stores whether each reading is spoiled, and returns what each now says about samples."""
        query = """SELECT vessel, moment, assay, control, value, spoiled, cutoff, tolerance
            FROM readings JOIN assays ON assays.id = assay WHERE readings.id = ?"""
        standing = {name: row for name in self.readings if (row := self.store.row(query, name))}
        survey = Survey(self.store, [row[:2] for row in standing.values()])
        evidence = dict.fromkeys(self.readings, calls.NO_EVIDENCE)
        for name, (vessel, moment, assay, control, value, was_spoiled, cutoff, tolerance) in standing.items():
            contents = survey.found[vessel, moment]
            spoiled = contents.spoils(tolerance)
            if spoiled != was_spoiled:
                self.store.run("UPDATE readings SET spoiled = ? WHERE id = ?", (spoiled, name))
            members = {(sample, assay) for sample in survey.samples(0 if control else contents.held)}
            evidence[name] = calls.Evidence(calls.finding_of(spoiled, value, cutoff), members)
        return self._with_faint(evidence)

    def _with_faint(self, evidence: dict[str, calls.Evidence]) -> dict[str, calls.Evidence]:
        query = """SELECT vessel, moment, parts FROM readings JOIN assays ON assays.id = assay
            WHERE readings.id = ? AND parts IS NOT NULL"""
        low = [name for name, said in evidence.items() if said.finding == "low" and said.members]
        limited = {name: row for name in low if (row := self.store.row(query, name))}
        mixture = shares.Shares(self.store, [row[:2] for row in limited.values()])
        for name, (vessel, moment, parts) in limited.items():
            held = [sample for sample, _ in evidence[name].members]
            evidence[name] = evidence[name]._replace(faint=set(mixture.faint((vessel, moment), held, parts)))
        return evidence
