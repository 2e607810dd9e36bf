from support import BoxCase, branch


class Jams(BoxCase):
    def test_the_least_upset(self):
        """R10.1, R10.3, R10.6, R10.7: one train gives way to two."""
        box = self.open(branch(g="1211"))
        box.do("close", road="g1b")
        entered = box.do("admit", trains={"g0a": "up", "g2a": "down", "g3a": "down"})["entered"]
        self.assertEqual(sorted(entered), ["g2a", "g3a"])
        self.assertEqual(box.do("turn", trains={"g0a": "up"})["turned"], ["g0a"])
        self.assertEqual(box.word("shut", roads=["g1a"], keep=["g3a"]), "deadlock")
        self.assertEqual(sorted(box.do("shut", roads=["g1a"])["lifted"]), ["g2a", "g3a"])
