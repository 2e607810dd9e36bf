from support import Centre, pick, sec, verdict

from testkit import BenchCase


class FirstExam(BenchCase):
    def test_a_sitting_is_marked_and_remembered(self):
        """R1.6, R1.7, R1.9, R1.10, R1.11, R1.14, R1.15: one candidate, a retry and a restart."""
        centre = Centre(self.bench)
        centre.seat("ada")
        body = {"answers": [pick("ada", "B"), pick("ada", "A", "q2")]}
        first = centre.do("/answers", body, key="try-1")
        centre.restart()
        self.assertEqual(centre.do("/answers", body, key="try-1"), first)
        self.assertEqual(centre.see("ada", "deadline", "score"), (sec(100), 12))
        self.assertEqual(verdict(centre.post("/answers", {"answers": [pick("ada", "Z")]})), "invalid")
