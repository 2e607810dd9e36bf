from support import TentCase, protest


class Prospects(TentCase):
    def test_second_may_become_first(self):
        """R8.2, R8.4: the winner may be disqualified."""
        tent = self.pitch().sprint({1: 500, 2: 600})
        tent.write("protest", protests=[protest("a", 1, "disqualify")])
        self.assertEqual(tent.ask("prospects", bib=2)["place"], [1, 2])
        self.assertIs(tent.ask("prospects", bib=1)["may_drop_out"], True)
        self.assertEqual(tent.error("prospects", bib=3), "unknown")
