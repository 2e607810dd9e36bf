from support import DeskCase


class Reserves(DeskCase):
    def test_a_tenth_is_held_for_a_month(self):
        """R5.1, R5.2, R5.3, R5.5: held, listed and released."""
        self.desk.register("ada").must("PUT /sellers/ada/reserve", {"bp": 1000, "days": 30})
        self.desk.must("PUT /sellers/ada/reserve", {"bp": 1000, "days": 0}, 422)
        self.desk.sell(2500, ada=1)
        self.desk.seller("ada", available=2250, reserved=250)
        self.assertEqual(self.desk.must("GET /sellers/ada/releases")["releases"][0]["cents"], 250)
        self.bench.clock.advance(days=31)
        self.desk.seller("ada", available=2500, reserved=0)
