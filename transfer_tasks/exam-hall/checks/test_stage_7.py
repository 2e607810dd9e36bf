import contextlib
import itertools

from support import Centre, pick, verdict

from testkit import BenchCase


class Results(BenchCase):
    def test_the_table_before_and_after(self):
        """R7.1, R7.2, R7.3, R7.4, R7.5: a regrade and a ban."""
        centre = Centre(self.bench)
        centre.seat("ada", "bo")
        before = centre.type(pick("ada", "A"), pick("bo", "B"))
        centre.regrade("q1", {"A": 5})
        self.assertEqual(centre.table(), [("ada", 5, 1), ("bo", 0, 2)])
        centre.do("/bans", {"id": "phone", "sitting": "ada"})
        self.assertEqual(centre.see("bo", "rank"), 1)
        self.assertEqual(centre.table(revision=before), [("bo", 2, 1), ("ada", 1, 2)])
        self.assertEqual(verdict(centre.get("/exams/maths/ranking", limit=0)), "invalid")

    def test_a_regrade_is_killed_at_each_write(self):
        """R1.6, R7.8: both scores change, or neither."""
        wire = self.bench.tripwire()
        centre = Centre(self.bench, wire=wire)
        centre.seat("ada", "bo")
        centre.type(pick("ada", "A"), pick("bo", "B"))
        for point in itertools.count(1):
            before = centre.table()
            wire.kill_at(point)
            with contextlib.suppress(OSError):
                centre.regrade("q1", {"A": 10 * point, "B": point})
            wire.disarm()
            if not wire.tripped:
                break
            centre.restart()
            self.assertIn(centre.table(), [before, [("ada", 10 * point, 1), ("bo", point, 2)]])
