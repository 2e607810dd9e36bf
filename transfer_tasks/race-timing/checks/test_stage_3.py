from support import TentCase, boot_frame, mark_frame, reads_frame


class Wire(TentCase):
    def test_pieces_out_of_order(self):
        """R3.1, R3.3, R3.6, R3.7, R3.8, R3.12, R3.13: three frames with two bad bytes among them."""
        tent = self.pitch().sprint({1: None})
        stream = boot_frame(4) + b"??" + mark_frame(0, 1000) + reads_frame((1, 234))
        tent.feed(20, stream[20:])
        tent.feed(0, stream[:20])
        self.assertEqual(tent.stream(), ([[0, 10], [12, 32], [32, 48]], [[10, 12]]))
        self.assertEqual(tent.times(1), [1234])
        self.assertEqual(tent.error("feed", mat="line", offset=0, data="!!"), "invalid")
