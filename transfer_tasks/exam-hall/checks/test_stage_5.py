from support import Centre, heard, sec, verdict

from testkit import BenchCase


class Receipts(BenchCase):
    def test_a_receipt_outlives_its_seal(self):
        """R5.1, R5.2, R5.5, R5.6, R5.8, R5.9, R5.11, R5.12, R5.14: each new request once."""
        centre = Centre(self.bench)
        centre.equip()
        centre.do("/seals", {"id": "spring", "secret": "spring-secret"})
        shown = {"receipt": centre.upload(heard(1, 50))["receipt"]}
        self.assertEqual(centre.post("/receipts/check", shown).json()["verdict"], "good")
        centre.do("/seals", {"id": "summer", "secret": "summer-secret"})
        centre.do("/seals/spring/leak", {})
        self.assertEqual(centre.post("/receipts/check", shown).json()["receipt"]["seal"], "summer")
        centre.do("/beacons/wall/secrets", {"secret": "newer-secret", "from": sec(60)})
        centre.do("/doubts", {"id": "fast", "beacon": "wall", "from": sec(40), "to": sec(60)})
        self.assertEqual(centre.placed(1), sec(1))
        self.assertEqual(verdict(centre.as_desk("d1", "secret", {"secret": "second-secret"})), 200)
        centre.do("/desks/d1/retire", {})
        refused = centre.as_desk("d1", "events", {"events": [heard(2, 51)]}, "second-secret")
        self.assertEqual(verdict(refused), "stranger")
