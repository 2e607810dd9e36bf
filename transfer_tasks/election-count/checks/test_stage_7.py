from support import ElectionCase


class Margins(ElectionCase):
    def test_a_straight_fight(self):
        """R7.2, R7.4, R7.6, R7.7: five against two."""
        scan = self.scan(dock=["ann | bob", "ann | bob", "ann", "ann", "ann", "bob | ann", "bob"])
        *_, margin, matter, missing = self.batch(
            "contest mayor 1 ann bob", f"load mayor {scan}", "margin mayor", "matter mayor", "margin sheriff"
        )
        self.assert_has(margin, margin=2)
        self.assert_has(matter, fewest=2)
        self.assertEqual([paper["serial"] for paper in matter["papers"]], [1, 2])
        self.assertEqual([ruling["reading"] for ruling in matter["example"]], [2, 2])
        self.assert_has(missing, error="unknown")
