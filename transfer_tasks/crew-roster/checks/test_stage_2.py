from support import H, SmallAirline, accepted, breach, declined, on


class Fatigue(SmallAirline):
    def test_the_limit_goes_by_the_body_clock(self):
        """R2.3, R2.6, R2.8: 17:00 in Lisbon is 18:00 in Madrid."""
        control = self.control
        accepted(control.send("/timetable", crew=[{"id": "pilar", "base": "mad"}]))
        accepted(control.change(on("ines", "long")))
        self.assertEqual(control.duties("ines", "body"), ["Europe/Lisbon"])
        self.assertEqual(control.duties("ines", "limit"), [13 * H])
        refusal = declined(control.change(on("pilar", "long")), "illegal")
        self.assertEqual(refusal["breaches"], [breach("pilar", "long", "length")])
