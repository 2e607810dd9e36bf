from support import Box, BoxCase, Relay


class Split(BoxCase):
    def test_the_throat_changes_hands(self):
        """R9.1, R9.5, R9.7, R9.14, R9.17: east has it once west is done."""
        old = self.open()
        Relay(self.bench)
        old.set("in-main")
        folders = {side: str(self.bench.files / side) for side in ("west", "east")}
        self.assertEqual(self.bench.run("split", *folders.values(), "s2").code, 0)
        self.assertEqual(old.word("state"), "moved")
        west, east = (Box(self.bench, side, DATA_DIR=folder) for side, folder in folders.items())
        east.set("shunt")
        self.assertEqual(east.phases(), {"shunt": "asking"})
        west.do("cancel", route="in-main")
        for _ in range(13):
            west.ticks()
            east.ticks()
        self.assertEqual(self.field.at["s2"], "shunt")
