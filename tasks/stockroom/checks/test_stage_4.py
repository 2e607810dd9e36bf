from support import Counter, line, some

from testkit import BenchCase


class Recounts(BenchCase):
    def test_a_count_leaves_an_order_short(self):
        """R4.3, R4.5, R4.6, R4.8: two are missing, and one is dropped meanwhile."""
        shop = Counter(self.bench).with_items()
        shop.deliver(line("L7", 10))
        order, count = shop.order(8), shop.count("L7")
        shop.post("/write-offs", some("L7", 1))
        self.assertEqual(shop.post(count, {"counted": 8})["on_hand"], 7)
        self.assertEqual(shop.get(order)["missing"], {"BRIE": 1})
        self.assertEqual(shop.refused(count, {"counted": 9}), "wrong_state")
