from support import DeskCase, holds


class Sales(DeskCase):
    def test_a_sale_and_a_refund(self):
        """R1.1, R1.3, R1.5, R1.8, R1.9, R1.10, R1.11: the example, partly refunded, and two refusals."""
        self.desk.register("ada", "bo")
        holds(self.desk.sell(1000, 250, "s", ada=3, bo=1), fee=25, parts={"ada": 731, "bo": 244})
        holds(self.desk.refund("s", 200), fee=5, parts={"ada": 146, "bo": 49})
        self.desk.seller("ada", available=585)
        self.desk.books(collected=800, fees=20)
        holds(self.desk.refund("s", 801, status=409), problem="exceeds")
        holds(self.desk.sell(1000, status=404, cy=1), problem="unknown")
