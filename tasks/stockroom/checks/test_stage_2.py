from support import Counter, held, line

from testkit import BenchCase


class Orders(BenchCase):
    def test_order_ship_cancel(self):
        """R2.1, R2.2, R2.3, R2.5, R2.6: two orders share two lots."""
        shop = Counter(self.bench).with_items()
        shop.deliver(line("L9", 4, 400, "2030-03-01"), line("L7", 2, 100))
        first, second = shop.order(5), shop.order(1)
        self.assertEqual(held(shop.get(first)), {"L7": 2, "L9": 3})
        self.assertEqual(shop.refused("/orders", {"lines": {"BRIE": 1}}), "short")
        self.assertEqual(shop.post(f"{first}/ship")["cost"], 400)
        self.assertEqual(shop.post(f"{second}/cancel")["state"], "cancelled")
        self.assertEqual(shop.stock("on_hand", "available"), [1, 1])
