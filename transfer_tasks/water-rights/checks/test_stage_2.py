import contextlib
import random

from support import RiverCase, dates, objects, point, reading, right

DITCH = right("ames", "fork", 1902, 10, returns={"point": "mill", "percent": 50})
RIVER = [point("fork", "mill"), point("mill"), DITCH]


class Revisions(RiverCase):
    def test_a_correction_and_the_sheet_before_it(self):
        """R2.2, R2.3, R2.8, R2.10, R2.12: the highest revision counts, and the old sheet stays."""
        office = self.office
        office.enter(*RIVER, reading("fork", "06-01", 200))
        office.enter(reading("fork", "06-01", 100, revision=3))
        self.assertEqual(office.enter(reading("fork", "06-01", 7, revision=2)), 3)
        self.assertEqual(office.points("06-01"), {"fork": 0, "mill": 50})
        self.assertEqual(office.rights("06-01", "returned", as_of=1), {"ames": 100})
        objects(office.get("/sheets/2030-06-01", as_of=4), "not_found")

    def test_a_short_history_with_kills(self):
        """R2.7, R2.15: shuffled revisions, two of them sent to a copy that is killed, and then sent again."""
        office, dice = self.office, random.Random(2)
        days = dates("06-01", "06-04")
        notes = [reading("fork", dice.choice(days), dice.randrange(300), revision=n) for n in range(1, 9)]
        dice.shuffle(notes)
        office.enter(*RIVER)
        for number, note in enumerate(notes, 1):
            if number <= 2:
                wire = self.bench.tripwire()
                office.restart(wire)
                office.version()
                wire.kill_at(number)
                with contextlib.suppress(OSError):
                    office.offer(note)
                office.restart()
            self.assertEqual(office.enter(note), number + 1)
        self.assert_like_a_fresh_book(RIVER + notes, days)
