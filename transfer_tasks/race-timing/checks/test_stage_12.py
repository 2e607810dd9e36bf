from support import TentCase, protest


class Withdrawals(TentCase):
    def test_an_entry_list_goes_and_comes_back(self):
        """R12.1, R12.2, R12.3, R12.4: a protest about an entrant goes and comes with it."""
        tent = self.pitch().sprint({1: 500})
        tent.uphold(protest("p", 1, "penalty", ms=20))
        version = tent.write("withdraw", versions=[2])
        self.assertEqual(tent.rows(), [])
        self.assertEqual(tent.ask("fates", versions=[2, 3, 4])["fates"], ["withdrawn", "counts", "lapsed"])
        self.assertEqual(tent.error("withdraw", versions=[version]), "unknown")
        tent.write("reinstate", versions=[2])
        self.assertEqual(tent.times(1), [520])
