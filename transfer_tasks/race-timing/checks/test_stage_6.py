from support import Sign, TentCase, seen


class Board(TentCase):
    def test_the_sign_follows(self):
        """R6.4, R6.6, R6.8, R6.9: a new winner costs two commands on a full sign."""
        tent, sign = self.pitch().sprint({1: 500, 2: 600, 3: 700}), Sign(self.bench, rows=2)
        self.assertEqual(sign.run_board().code, 0)
        tent.write("reads", reads=[seen(3, 400)])
        self.assertEqual(sign.run_board().code, 0)
        self.assertEqual((sign.shown, sign.obeyed), ([(3, 400), (1, 500)], 4))
        sign.peer.close()
        self.assertNotEqual(sign.run_board().code, 0)
