from support import DeskCase, holds


class Sales(DeskCase):
    def test_a_sale_and_a_refund(self):
        """R1.3, R1.5, R1.8, R1.10, R1.11: the example, partly refunded."""
        self.desk.register("ada", "bo")
        holds(self.desk.sell(1000, 250, "s", ada=3, bo=1), fee=25, parts={"ada": 731, "bo": 244})
        holds(self.desk.refund("s", 200), fee=5, parts={"ada": 146, "bo": 49})
        self.desk.seller("ada", available=585)
        self.desk.books(collected=800, fees=20)

    def test_refusals(self):
        """R1.1, R1.9: an unknown seller, and too large a refund."""
        holds(self.desk.sell(1000, status=404, ada=1), problem="unknown")
        self.desk.register("ada").sell(1000, id="s", ada=1)
        holds(self.desk.refund("s", 1001, status=409), problem="exceeds")
