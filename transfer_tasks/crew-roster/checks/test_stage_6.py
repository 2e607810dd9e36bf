from support import SmallAirline, accepted, declined, on


class Swaps(SmallAirline):
    def test_a_ring_of_three(self):
        """R6.1, R6.3, R6.6, R6.9, R6.11, R6.12"""
        control = self.control
        accepted(control.change(on("ines", "pair"), on("rui", "soon"), on("marta", "long")))
        accepted(control.offer("o1", "ines", "pair", "soon"))
        accepted(control.offer("o2", "rui", "soon", "long"))
        accepted(control.offer("o3", "marta", "long", "pair"))
        accepted(control.send("/offers/o3/withdraw"))
        declined(control.match("o1"), "no_ring")
        accepted(control.offer("o4", "marta", "long", "pair"))
        self.assertEqual(accepted(control.match("o1"))["ring"], ["o1", "o2", "o4"])
        self.assertEqual((control.crew("pair"), control.status("o2")), (["marta"], "done"))
