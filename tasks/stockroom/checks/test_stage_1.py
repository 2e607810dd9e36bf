from support import Counter, line, some

from testkit import BenchCase


class Shelves(BenchCase):
    def test_deliver_and_write_off(self):
        """R1.3, R1.4, R1.6, R1.8, R1.10: the example, and a write-off too far."""
        shop = Counter(self.bench).with_items()
        shop.deliver(line("L7", 3, 1000))
        self.assertEqual(shop.post("/write-offs", some("L7", 1))["value"], 333)
        self.assertEqual(shop.refused("/write-offs", some("L7", 3)), "too_many")
        self.assertEqual(shop.stock("on_hand", "available"), [2, 2])
        self.assertEqual(shop.get("/items/BRIE/books")["value"]["on_hand"], 667)
