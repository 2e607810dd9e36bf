from support import RiverCase, point

FILES = {
    "GAUGES.DAT": "  1ELK CREEK\r\n",
    "RATINGS.DAT": "  1300101    0      0  200   2000\r\n",
    "HEIGHTS.DAT": "  13006010900  100\r\n",
    "SHIFTS.DAT": "",
}


class Staffbook(RiverCase):
    def test_an_observation_becomes_an_inflow(self):
        """R7.1, R7.3, R7.5, R7.10: ten cubic feet a second, for a day."""
        self.office.enter(point("elk-creek"))
        self.assertEqual(self.bench.run("mirror").code, 1)
        for name, content in FILES.items():
            self.bench.write(f"data/staffbook/{name}", content)
        self.assertEqual(self.bench.run("mirror").json()["version"], 2)
        self.assertEqual(self.office.points("06-01", "inflow"), {"elk-creek": 24465})
