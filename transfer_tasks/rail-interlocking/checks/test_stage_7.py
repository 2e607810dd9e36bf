from support import BoxCase


class KeyPanel(BoxCase):
    def test_two_presses(self):
        """R7.2, R7.3, R7.4: the second is refused."""
        folder = self.bench.write("panel/K01.REQ", "1 PULL IN-MAIN\r\n").parent
        self.bench.write("panel/K02.REQ", "2 PULL SHUNT\r\n")
        self.bench.env["PANEL_DIR"] = str(folder)
        self.open().ticks()
        replies = [(folder / name).read_bytes() for name in ("K01.ANS", "K02.ANS")]
        self.assertEqual(replies, [b"OK\r\n", b"NO CONFLICT\r\n"])
