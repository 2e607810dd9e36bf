from support import Site

from testkit import BenchCase


class UpAndDown(BenchCase):
    def test_there_and_back(self):
        """R1.4, R1.5, R1.6, R1.7: two good scripts and a bad one."""
        site = Site(self.bench).simple(1, 2)
        site.script(3, "DROP TABLE absent;")
        site.run("up", "failed", version=3, applied=[1, 2])
        site.run("down --to 1", reverted=[2])
        self.assertEqual(site.states(), {1: "applied", 2: "pending", 3: "pending"})
        self.assertEqual(site.tables(), ["t1"])
