import shutil

from support import Control, NightDesk, SmallAirline, accepted, declined, on_leg


class Restore(SmallAirline):
    def test_ours_is_emptied(self):
        """R10.2, R10.3, R10.4"""
        desk = NightDesk(self.bench)
        accepted(self.control.change(on_leg("ines", "back")))
        desk.sync()
        self.control.server.kill()
        for path in set(self.bench.data.iterdir()) - {desk.folder}:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        control = Control(self.bench)
        declined(control.ask("/legs/back"), "missing")
        accepted(control.send("/timetable", airports=[{"id": "opo", "zone": "Europe/Lisbon"}]))
        desk.sync()
        self.assertEqual(control.shares("pair"), {"ines": ["back"]})
        accepted(control.send("/timetable", crew=[{"id": "ana", "base": "opo"}]))
