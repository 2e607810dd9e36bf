from support import SmallAirline, accepted, declined, on


class Slack(SmallAirline):
    def test_an_hour_is_too_much(self):
        """R4.2, R4.3, R4.4: from 18:00 the duty is too long."""
        accepted(self.control.change(on("ines", "long")))
        self.assertEqual(self.control.read("/legs/long/slack", upto=3700)["delays"], [[0, 3599]])
        declined(self.control.ask("/legs/long/slack"), "malformed")
