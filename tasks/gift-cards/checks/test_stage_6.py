from support import BORIS, StreetCase, refused, shows


class Voucherly(StreetCase):
    def test_a_small_export(self):
        """R6.1, R6.4, R6.6, R6.8: a card comes over."""
        export = f"Txn,Card,Type,Amount\n1,{BORIS},SALE,20.00\n2,{BORIS},SPEND,7.50\n3,{BORIS},FEE,1\n"
        shows(self.office.post("/imports", export), 200, taken=2, duplicates=0, bad=1, shortfall=0)
        self.office.card(BORIS, cash=1250)
        refused(self.office.post("/imports", "nothing here\n"), 400, "invalid")
