from support import Centre, click, heard, sec, verdict

from testkit import BenchCase


class WarmLaptops(BenchCase):
    def test_either_side_of_a_stamp(self):
        """R10.1, R10.2, R10.3: the example's figures."""
        centre = Centre(self.bench)
        centre.equip()
        centre.upload(click(40, "ada", "A"), heard(50, 1000), click(60, "ada", "B"))
        centre.drift(20)
        self.assertEqual([centre.placed(40), centre.placed(60)], [sec(989.8), sec(1009.8)])
        self.assertEqual(verdict(centre.post("/desks/d1/drift", {"drift": 201})), "invalid")
