from support import TentCase, mark, ticked


class Clocks(TentCase):
    def test_late_marks_move_a_read(self):
        """R2.1, R2.3, R2.4, R2.5, R2.9, R2.10: no instant, then one mark, two, and one again."""
        tent = self.pitch().sprint({1: None})
        tent.write("reads", reads=[ticked(1, 500)])
        self.assertEqual(tent.times(1), [None])
        tent.write("sync", marks=[mark(0, 3000), mark(1000, 4010)])
        self.assertEqual(tent.times(1), [3505])
        tent.write("ban", marks=[mark(1000, 4010)])
        self.assertEqual(tent.ask("when", mat="line", boot=1, tick=500)["at"], 3500)
        self.assertEqual(tent.error("reads", reads=[{**ticked(1, 5), "at": 5}]), "invalid")
