from support import TentCase, mark


class Chute(TentCase):
    def test_one_pair(self):
        """R1.2, R7.1, R7.2, R7.4: the log after `time 01:02.3` and `bib 7`."""
        tent = self.pitch().sprint({7: None})
        lines = [b"%b*%02X\r\n" % (text, sum(text) % 251) for text in (b"T 01:02.3", b"B 7")]
        self.bench.write("data/chutes/line/CHUTE.LOG", b"".join(lines))
        tent.write("chute", mat="line")
        tent.write("sync", marks=[mark(0, 5, boot=0)])
        self.assertEqual(tent.times(7), [62305])
        self.assertEqual(tent.error("chute"), "invalid")
