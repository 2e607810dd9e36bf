from support import Centre, click, heard, sec, verdict

from testkit import BenchCase


class Hindsight(BenchCase):
    def test_before_and_after_a_stamp(self):
        """R14.1, R14.3: a stamp makes an answer late."""
        centre = Centre(self.bench)
        centre.equip()
        centre.seat("ada")
        before = centre.upload(click(90, "ada", "C"))["revision"]
        after = centre.upload(heard(10, 40))["revision"]
        self.assertEqual(centre.appeal("ada", score=3, revision=before), 0)
        self.assertEqual(centre.get("/desks/d1/events/1/90000", revision=before).json()["at"], sec(90))
        self.assertEqual(centre.between("amendments", before, after), [("ada", 3, 0)])
        self.assertEqual(verdict(centre.get("/sittings/ada/appeal", score=3, revision=after + 1)), "invalid")
