from support import BoxCase, branch


class Lines(BoxCase):
    def test_head_on(self):
        """R6.2, R6.4, R6.5, R6.7, R6.11, R6.13: two trains need a loop between them."""
        box = self.open(branch(g="121"))
        box.do("put", trains={"g2a": "down"})
        box.do("close", road="g1b")
        refusal = box.ask("set", routes=["glow-to-g0a"])
        self.assertEqual((refusal["error"], sorted(refusal["roads"])), ("deadlock", ["g0a", "g2a"]))
        box.do("open", road="g1b")
        box.set("glow-to-g0a")
        box.do("lift", road="g2a")
        self.assertEqual(box.do("state")["trains"], {"g0a": "up"})
