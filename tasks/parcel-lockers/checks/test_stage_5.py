from support import NetworkCase


class BoughtSites(NetworkCase):
    def test_a_short_log(self):
        """R5.1, R5.3, R5.7: one parcel comes over, once."""
        log = "BOXLOG\n0007|06/01/2030 14:02|IN|2|dpx|JD-1|4410\n"
        answer = self.office.yes("convert", site="mill", log=log)
        self.assertEqual((answer["parcels"], answer["skipped"]), (1, [1]))
        self.assertEqual(self.kiosk.yes("enter", code="4410")["door"], 2)
        self.office.no("in_use", "convert", site="mill", log=log)
