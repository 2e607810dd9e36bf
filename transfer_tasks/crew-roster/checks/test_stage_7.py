import itertools

from support import NightDesk, SmallAirline, accepted, on


class Wallboard(SmallAirline):
    def test_both_ways_and_a_damaged_board(self):
        """R7.1, R7.4, R7.6, R7.9, R7.10"""
        desk = NightDesk(self.bench)
        desk.sync()
        desk.do("put", "pair", "ines")
        accepted(self.control.change(on("rui", "long")))
        self.assertEqual(desk.sync()["changed"], 1)
        self.assertEqual(desk.names(), {("ines", "pair"), ("rui", "long")})
        self.assertEqual(self.control.crew("pair"), ["ines"])
        (desk.folder / "BOARD.TXT").write_bytes(b"WALLBOARD 3\r\n")
        self.assertEqual(self.bench.run("sync").code, 2)

    def test_a_kill_at_each_commit(self):
        """R7.13: the desk's edit arrives, at the latest with the next run."""
        desk, wire = NightDesk(self.bench), self.bench.tripwire()
        desk.sync()
        for point in itertools.count(1):
            desk.do("put" if point % 2 else "take", "pair", "ines")
            wire.kill_at(point, "after commit")
            self.bench.run("sync", tripwire=wire)
            desk.sync()
            self.assertEqual(self.control.crew("pair"), ["ines"] * (point % 2))
            if not wire.tripped:
                break
