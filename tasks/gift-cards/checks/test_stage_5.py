from support import ANNA, BORIS, StreetCase, refused, shows


class LostCards(StreetCase):
    def test_the_money_moves(self):
        """R5.1, R5.2: to a new card, and the old code is dead."""
        shows(self.office.post(f"/cards/{ANNA}/replace", into=BORIS), 200, code=BORIS, available=1000)
        refused(self.office.try_hold(1, ANNA), 410, "retired")
