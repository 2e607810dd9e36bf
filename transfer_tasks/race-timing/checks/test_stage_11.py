from support import TentCase, seen


class Peaks(TentCase):
    def test_a_leader_who_is_overtaken(self):
        """R11.1, R11.3, R11.4: the lead that they had is remembered."""
        tent = self.pitch().sprint({1: 500, 2: None, 3: 900})
        tent.write("reads", reads=[seen(2, 400)])
        best = tent.ask("peak", bib=1)["overall"]
        self.assertEqual((best["place"], best["first"], best["versions"]), (1, 3, 1))
        self.assertEqual(tent.ask("claimants", place=1)["bibs"], [1, 2])
        self.assertEqual(tent.error("peak", bib=4), "unknown")
