from support import Centre, pick, verdict

from testkit import BenchCase


class Reserves(BenchCase):
    def test_a_reserved_place_under_a_cap(self):
        """R13.1, R13.2, R13.4, R13.5, R13.6, R13.7: the third gets in and the second does not."""
        centre = Centre(self.bench)
        centre.seat("ada", "bo", "cy")
        centre.type(pick("ada", "C"), pick("bo", "B"))
        centre.reserve("law", 1, local=1, care=1)
        centre.wish(ada=["law"], bo=["law"], cy=["law"])
        centre.claim("cy", "local")
        centre.college("kings", 5, "law")
        self.assertEqual([centre.see(name, "offer") for name in ("ada", "bo", "cy")], ["law", None, "law"])
        self.assertEqual(centre.get("/exams/maths/courses/law").json()["vacant"], 1)
        centre.cap("kings", 1)
        self.assertIsNone(centre.see("cy", "offer"))
        self.assertEqual(
            verdict(centre.post("/claims", {"id": "x", "sitting": "bo", "group": "rich"})), "invalid"
        )
