from support import H, SmallAirline, accepted, declined


class Delays(SmallAirline):
    def test_a_delay_is_passed_on_and_taken_back(self):
        """R3.2, R3.3, R3.8, R3.13, R3.15, R3.17"""
        control = self.control
        moved = accepted(control.delay("out", H))["moved"]
        self.assertEqual(moved, {"out": "2030-02-01T09:00:00Z", "back": "2030-02-01T10:30:00Z"})
        self.assertEqual(control.read("/legs/back")["arrives"], "2030-02-01T11:30:00Z")
        declined(control.delay("out", -1), "malformed")
        accepted(control.delay("out", 0))
        self.assertEqual(control.read("/late")["late"], {})
