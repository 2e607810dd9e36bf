from support import Camera, at, partner, wish

from testkit import BenchCase


class Partners(BenchCase):
    def test_a_request_goes_south_and_comes_back(self):
        """R9.1, R9.3, R9.5, R9.9, R9.10, R9.11"""
        north, south = partner(self.bench, "north", "cam"), partner(self.bench, "south", "wide")
        wide = Camera(self.bench, "wide")
        north.book(wish("m31", 3, (0, 20)))
        loan = {"id": "m31", "to": "south", "instruments": ["wide"], "until": at(10)}
        self.assertEqual(north.do("lend", **loan)["state"], "away")
        self.assertEqual(north.verdict("lend", **loan), "conflict")
        south.tick(0)
        north.do("recall", id="m31")
        south.tick(1)
        for site in (north, south, north, south):
            site.do("sync")
        self.assertEqual(wide.taken, [(0, "north.m31")])
        self.assertEqual(north.show("m31", "state good"), ("queued", 1))
