from support import Centre, sec, verdict

from testkit import BenchCase


class Invigilators(BenchCase):
    def test_sold_time_is_taken_back(self):
        """R3.1, R3.4, R3.6, R3.10, R3.11: from appointment to dismissal."""
        centre = Centre(self.bench)
        centre.seat("ada")
        centre.seat("bo", room="attic")
        centre.do("/staff/sue/token", {"token": "a-newer-token"}, centre.appoint("sue"))
        self.assertEqual(verdict(centre.get("/sittings/bo", "a-newer-token")), "forbidden")
        centre.extend("sold", "ada", 60, "a-newer-token")
        centre.do("/staff/sue/dismiss", {"since": sec(-1)})
        self.assertEqual(centre.see("ada", "deadline"), sec(100))
