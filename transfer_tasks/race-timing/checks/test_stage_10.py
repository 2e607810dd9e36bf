from support import TentCase


class Loans(TentCase):
    def test_a_loan_and_its_removal(self):
        """R10.1, R10.2, R10.4: the read goes with the chip."""
        tent, loan = self.pitch().sprint({1: 500, 2: None}), {"chip": 101, "from": 300}
        tent.write("lend", loans=[{**loan, "bib": 2}])
        self.assertEqual(tent.times(1, 2), [None, 500])
        tent.write("unlend", loans=[loan])
        self.assertEqual(tent.times(1, 2), [500, None])
        self.assertEqual(tent.error("unlend", loans=[loan]), "unknown")
