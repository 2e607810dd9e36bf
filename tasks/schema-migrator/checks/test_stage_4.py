from support import Site

from testkit import BenchCase


class Backfills(BenchCase):
    def test_pause_and_go_on(self):
        """R4.1, R4.4, R4.5: three rows, two at a time."""
        site = Site(self.bench)
        site.sql("INSERT INTO trail VALUES (1), (2), (3)")
        site.script(1, "-- @each trail 2\nUPDATE trail SET what = what * 10 WHERE rowid BETWEEN :lo AND :hi;")
        site.run("up --batches 1", paused=1, applied=[])
        self.assertEqual(site.trail(), [10, 20, 3])
        site.run("up", applied=[1])
        self.assertEqual(site.trail(), [10, 20, 30])
