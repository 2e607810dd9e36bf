from support import SmallAirline, accepted, declined, on, on_leg


class Mends(SmallAirline):
    def test_a_member_who_is_left_in_madrid(self):
        """R9.3, R9.4, R9.5, R9.6"""
        control = self.control
        accepted(control.change(on_leg("ines", "out"), on("ines", "long"), force=True))
        self.assertEqual(control.read("/crew/ines/mend")["moves"], [on_leg("ines", "back")])
        told = control.read("/crew/ines/prospects", fly="long", avoid="back")
        self.assertEqual((told["lost"], told["useful"]), (["out"], []))
        declined(control.ask("/crew/ines/mend", fly="out,long", avoid="back"), "no_way")
