from support import NetworkCase


class Doors(NetworkCase):
    def test_in_and_out(self):
        """R1.6, R1.8, R1.9, R1.10, R1.11: one parcel's visit."""
        code = self.van.drop("JD-1")["code"]
        self.assertEqual(self.net.doors(), "occupied free free")
        self.assertEqual(self.kiosk.yes("enter", code=code)["door"], 1)
        self.assertEqual(self.van.state("JD-1"), "collected")

    def test_refusals(self):
        """R1.2, R1.3, R1.6: no door, the wrong role and a bad key."""
        self.van.no("full", "reserve", site="mill", parcel="JD-1", size="L")
        self.van.no("forbidden", "enter", code="123456")
        self.van.no("who", "login", key="guess")
