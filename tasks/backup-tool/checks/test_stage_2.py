from support import attempt, contents, fill

from testkit import BenchCase


class Parts(BenchCase):
    def test_one_path_and_a_diff(self):
        """R2.6, R2.7: restore one file, and compare two snapshots."""
        fill(self.bench, "a", {"x": b"1", "y": b"2"})
        fill(self.bench, "b", {"x": b"3", "z": b"2"})
        commands = ["save s a", "save s b", "restore s@1 back y", "restore s@1 other z", "diff s@1 s@2"]
        *_, missing, diff = attempt(self.bench, *commands)
        self.assertEqual(contents(self.bench, "back"), {"y": b"2"})
        self.assertEqual(missing["error"], "no-path")
        self.assertEqual((diff["added"], diff["removed"], diff["changed"]), (["z"], ["y"], ["x"]))
