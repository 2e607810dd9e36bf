from support import SmallAirline, accepted, declined, on, on_leg


class Legs(SmallAirline):
    def test_a_split_outlives_an_old_client(self):
        """R8.1, R8.3, R8.6, R8.7"""
        control = self.control
        accepted(control.change(on_leg("ines", "out"), on_leg("rui", "back")))
        accepted(control.put("pair", ["ines", "marta"]))
        self.assertEqual(control.shares("pair"), {"ines": ["out"], "marta": ["back"]})
        declined(control.change(on("rui", "pair"), on_leg("ines", "back")), "malformed")
