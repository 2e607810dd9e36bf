from support import RiverCase, point

GOOD = """logger mill upload 1
2030-06-01 06:00 10
2030-06-01 12:00 20
2030-06-01 18:00 10
2030-06-02 00:00 10
2030-06-02 06:00 10
"""


class Loggers(RiverCase):
    def test_a_good_file_and_a_bad_one(self):
        """R6.1, R6.2, R6.6, R6.9, R6.10: samples become a day's inflow."""
        self.office.enter(point("mill"))
        self.bench.write("data/inbox/good.log", GOOD)
        self.bench.write("data/inbox/bad.log", "NO CARRIER\n")
        tally = self.bench.run("collect").json()
        self.assertEqual((tally["done"], tally["rejected"]), (1, 1))
        self.assertEqual(self.office.points("06-01", "inflow"), {"mill": 300})
        self.assertEqual(self.office.version(), 2)
