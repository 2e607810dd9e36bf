from support import Counter

from testkit import BenchCase


class Spreadsheet(BenchCase):
    def test_two_rows(self):
        """R6.1, R6.4, R6.7: one is good, and one is not."""
        shop = Counter(self.bench).with_items()
        text = "Ref,SKU,Lot,Best before,Qty,Cost\nR1,BRIE,L7,07/02/2030,2 cs,48\nR2,BRIE,L8,soon,1,2\n"
        rows = shop.post("/spreadsheet", {"csv": text})["rows"]
        self.assertEqual([row["result"] for row in rows], ["added", "unreadable"])
        self.assertEqual(shop.stock("on_hand"), [24])
