from support import ANNA, BORIS, StreetCase, refused


class Promotions(StreetCase):
    def test_a_promotion_is_spent_first_and_lapses(self):
        """R3.1, R3.2, R3.3, R3.6: the council's money."""
        self.office.promote(ANNA, 500, days=3)
        self.office.buy(200)
        self.office.card(cash=1000, promo=300)
        self.bench.clock.advance(days=4)
        self.office.books(lapsed=300)

    def test_two_cards_share_a_refund(self):
        """R3.5, R3.8: in proportion."""
        self.office.issue(BORIS, 500)
        refused(self.office.try_hold(1501, ANNA, BORIS), 409, "insufficient")
        self.office.refund(self.office.buy(1500, ANNA, BORIS), 300)
        self.office.card(BORIS, available=100)
