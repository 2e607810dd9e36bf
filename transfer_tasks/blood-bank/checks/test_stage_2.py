import random
from fractions import Fraction

from support import BankCase, step


class Lineage(BankCase):
    def test_a_recall_finds_a_pool(self):
        """R2.1, R2.2, R2.3, R2.6, R2.9, R2.11, R2.12, R2.13: two donors in two bags."""
        bank = self.bank
        self.assertEqual(bank.outcome("/work", steps=[step("o1", big=301)]), "overdrawn")
        bank.work(step("a1 o1", small=100, large=500))
        self.assertEqual(bank.donors("small"), {"d-a1": "50", "d-o1": "50"})
        bank.issue("ann", "small")
        bank.recall("r", "d-o1")
        self.assertEqual((bank.reach("r"), bank.stock()), ((["large"], ["ann"]), ["o2"]))
        bank.post("/recalls/r/lift")
        self.assertIs(bank.bag("large", "recalled"), False)

    def test_a_short_seeded_history_loses_no_blood(self):
        """R2.5, R2.6, R2.7: the bags on the shelf hold all that a donor gave."""
        dice, sizes = random.Random(2), {"a1": 300, "o1": 300, "o2": 300}
        for n in range(8):
            old = dice.sample(sorted(sizes), 2)
            total = sum(sizes.pop(id) for id in old)
            part = dice.randrange(1, total)
            new = {f"x{n}": part, f"y{n}": total - part}
            self.bank.work(step(" ".join(old), **new))
            sizes |= new
        self.assertEqual(sum(Fraction(self.bank.donors(id).get("d-o1", 0)) for id in sizes), 300)
        self.assertEqual(self.bank.account("d-o1"), ["300", "300", "0", "0", "0"])
