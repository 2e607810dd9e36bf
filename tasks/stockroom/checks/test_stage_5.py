from support import Counter, line, some

from testkit import BenchCase


class Invoices(BenchCase):
    def test_freight_follows_the_goods(self):
        """R5.1, R5.3, R5.5, R5.7: half is sold when the bill comes."""
        shop = Counter(self.bench).with_items()
        delivery, order = shop.deliver(line("L7", 4, 400)), shop.order(2)
        shop.post(f"{order}/ship")
        self.assertEqual(shop.post(f"{delivery}/charges", {"amount": 40})["shares"], [40])
        self.assertEqual(shop.post(f"{order}/returns", some("L7", 1))["value"], 110)
        self.assertEqual(shop.refused(f"{order}/returns", some("L7", 2)), "too_many")
