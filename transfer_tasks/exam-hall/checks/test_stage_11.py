from support import Centre, pick, verdict

from testkit import BenchCase


class Appeals(BenchCase):
    def test_the_least_that_helps(self):
        """R11.1, R11.2, R11.4: an answer that came 30 seconds late."""
        centre = Centre(self.bench)
        centre.seat("ada", "bo")
        centre.type(pick("bo", "B"))
        centre.places(law=1)
        centre.wish(ada=["law"], bo=["law"])
        centre.wait_until(130)
        centre.type(pick("ada", "C"))
        self.assertAlmostEqual(centre.appeal("ada", course="law"), 30_000, delta=1)
        self.assertIsNone(centre.appeal("ada", score=4))
        self.assertEqual(verdict(centre.get("/sittings/ada/appeal")), "invalid")
