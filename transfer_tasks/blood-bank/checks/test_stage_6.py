from support import BankCase, step


class Region(BankCase):
    def test_a_lineage_that_parts_and_rejoins(self):
        """R6.8, R6.9: a thousand steps, and far more routes than could be followed one by one."""
        steps = [step("o1 o2", x0=300, y0=300)]
        steps += [step(f"x{n} y{n}", **{f"x{n + 1}": 300, f"y{n + 1}": 300}) for n in range(1100)]
        self.bank.work(*steps)
        self.assertEqual(self.bank.donors("x1100"), {"d-o1": "150", "d-o2": "150"})
        self.bank.recall("r", "d-o1")
        self.assertEqual(self.bank.try_issue("ann", "y1100"), "recalled")
