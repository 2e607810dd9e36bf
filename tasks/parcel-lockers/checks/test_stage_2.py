from support import NetworkCase


class TimeLimits(NetworkCase):
    def test_holds_and_an_overdue_parcel(self):
        """R2.3, R2.5, R2.6, R2.7, R2.8: each new verb once."""
        self.van.yes("extend", hold=self.van.reserve("JD-1")["hold"])
        self.van.yes("release", hold=self.van.yes("handover", parcel="JD-1")["hold"])
        self.van.drop("JD-2")
        self.van.no("not_due", "recall", parcel="JD-2")
        self.net.wait(days=4)
        self.assertEqual(self.van.yes("recall", parcel="JD-2")["door"], 1)
