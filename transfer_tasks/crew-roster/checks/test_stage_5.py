from support import H, SmallAirline, accepted, declined, on


class Reasons(SmallAirline):
    def test_both_questions(self):
        """R5.1, R5.3, R5.4, R5.6, R5.7"""
        control = self.control
        accepted(control.change(on("ines", "pair"), on("ines", "long")))
        declined(control.ask("/crew/ines/why", leg="long", rule="length"), "no_breach")
        accepted(control.delay("long", 2 * H))
        accepted(control.delay("out", H))
        why = control.read("/crew/ines/why", leg="long", rule="length")
        self.assertEqual(why["assignments"], [{"crew": "ines", "trip": "long"}])
        why = control.read("/legs/back/why")
        self.assertEqual((why["assignments"], why["delays"]), ([], ["out"]))
