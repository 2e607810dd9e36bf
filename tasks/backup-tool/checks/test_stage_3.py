from support import do, fill

from testkit import BenchCase


class Kills(BenchCase):
    def test_a_killed_save_can_be_run_again(self):
        """R3.1, R3.2, R3.4: killed at its first write."""
        fill(self.bench, "a", {"x": b"1"})
        wire = self.bench.tripwire()
        wire.kill_at(1)
        self.bench.run("save", "s", "a", tripwire=wire)
        self.assertEqual(do(self.bench, "save s a", "check")[1]["damaged"], [])
