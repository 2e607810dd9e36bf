from support import NetworkCase


class Keys(NetworkCase):
    def test_a_subcontractor(self):
        """R3.1, R3.3, R3.4, R3.7, R3.9: delegated, rotated and revoked."""
        sub = self.van.spawn("delegate", seconds=3600, sites=["mill"]).spawn("rotate")
        sub.no("forbidden", "reserve", site="quay", parcel="JD-1", size="S")
        sub.drop("JD-1")
        self.kiosk.yes("enter", code=sub.yes("recode", parcel="JD-1")["code"])
        self.van.yes("revoke", id=sub.id)
        sub.no("who", "login", key=sub.key)
