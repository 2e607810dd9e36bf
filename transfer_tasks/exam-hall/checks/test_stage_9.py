from support import Centre, pick, verdict

from testkit import BenchCase


class Offers(BenchCase):
    def test_one_mark_moves_two(self):
        """R9.1, R9.2, R9.3, R9.6, R9.7, R9.8, R9.10: the better takes the place."""
        centre = Centre(self.bench)
        centre.seat("ada", "bo")
        centre.type(pick("ada", "B"))
        centre.places(law=1, art=1)
        before = centre.wish(ada=["law", "art"], bo=["law"])
        after = centre.type(pick("bo", "C"))
        self.assertEqual(centre.see("ada", "offer"), "art")
        self.assertEqual(centre.table(course="art"), [("ada", 2, 2)])
        self.assertEqual(centre.get("/exams/maths/courses/law").json()["lowest"], 3)
        letters = centre.get("/exams/maths/letters", **{"from": before, "to": after}).json()["letters"]
        self.assertEqual([(it["was"], it["now"]) for it in letters], [("law", "art"), (None, "law")])
        self.assertEqual(verdict(centre.get("/exams/maths/courses/vet")), "unknown")
