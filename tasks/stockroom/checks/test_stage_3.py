from support import Counter, line

from testkit import BenchCase


class Scanners(BenchCase):
    def test_a_pallet_is_booked_once(self):
        """R3.2, R3.3, R3.7: sent twice, and then in an upload."""
        shop = Counter(self.bench).with_items()
        pallet = {"lines": [line("L7", 5)]}
        answer = shop.post("/deliveries", pallet, "s1/1")
        self.assertEqual(shop.post("/deliveries", pallet, "s1/1"), answer)
        upload = shop.post(
            "/uploads", {"entries": [{"docket": "s1/1", "path": "/deliveries", "body": pallet}]}
        )
        self.assertEqual(upload["results"][0]["body"], answer)
        self.assertEqual(shop.refused("/deliveries", {"lines": [line("L7", 6)]}, "s1/1"), "docket_reused")
        self.assertEqual(shop.stock("on_hand"), [5])
