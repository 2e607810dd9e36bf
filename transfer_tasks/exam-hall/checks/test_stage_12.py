from support import Centre, pick, sec, verdict

from testkit import BenchCase


class Mixups(BenchCase):
    def test_an_answer_goes_to_its_owner_and_back(self):
        """R12.1, R12.2, R12.3: typed under the wrong name."""
        centre = Centre(self.bench)
        centre.seat("ada", "spare")
        centre.wait_until(10)
        centre.type(pick("spare", "C"))
        centre.mix_up("seat9", "spare", "ada", 5, 20)
        self.assertEqual([centre.see(name, "score") for name in ("ada", "spare")], [3, 0])
        centre.withdraw("seat9")
        self.assertEqual([centre.see(name, "score") for name in ("ada", "spare")], [0, 3])
        body = {"id": "x", "sitting": "spare", "really": "nobody", "from": sec(0), "to": sec(1)}
        self.assertEqual(verdict(centre.post("/mixups", body)), "unknown")
