from support import ANNA, StreetCase, refused, shows


class Cards(StreetCase):
    def test_an_order_from_hold_to_refund(self):
        """R1.5, R1.6, R1.7, R1.8, R1.9, R1.11, R1.12: money goes round, and the books follow."""
        office = self.office
        shows(office.post(f"/cards/{ANNA}/loads", amount=500), 201, available=1500)
        hold = office.hold(600)
        capture = office.capture(hold, 200)
        office.card(available=900, held=400)
        shows(office.post(f"{hold}/release"), 200, state="closed", captured=200)
        office.refund(capture, 50)
        office.books(issued=1500, available=1350, spent=150)

    def test_refusals(self):
        """R1.1, R1.3, R1.7: no secret, no amount, no money."""
        refused(self.office.server.request("GET", "/books"), 401, "unauthorized")
        refused(self.office.try_hold(0), 400, "invalid")
        refused(self.office.try_hold(1001), 409, "insufficient")
