from support import Centre, sec, verdict

from testkit import BenchCase


class Rulings(BenchCase):
    def test_time_is_given_back(self):
        """R2.1, R2.2, R2.5, R2.7, R2.8, R2.10: a pause, a move out of it, and an extension withdrawn."""
        centre = Centre(self.bench)
        centre.seat("ada")
        centre.pause("alarm", 20, 50)
        centre.do("/moves", {"id": "out", "sitting": "ada", "room": "attic", "at": sec(30)})
        centre.extend("letter", "ada", 5)
        self.assertEqual(centre.see("ada", "running"), [[sec(0), sec(20)], [sec(30), sec(115)]])
        centre.withdraw("letter")
        self.assertEqual(centre.see("ada", "deadline"), sec(110))
        again = {"id": "alarm", "sitting": "ada", "amount": 1}
        self.assertEqual(verdict(centre.post("/extensions", again)), "conflict")
