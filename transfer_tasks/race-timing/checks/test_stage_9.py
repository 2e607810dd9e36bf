from support import TentCase


class Gun(TentCase):
    def test_a_later_gun(self):
        """R9.1, R9.2, R9.5: times shrink, and the old version keeps its own."""
        tent = self.pitch().sprint({1: 500, 2: 600})
        tent.write("regun", wave="red", gun=40)
        self.assertEqual((tent.times(1, 2), tent.times(1, 2, version=3)), ([460, 560], [500, 600]))
        self.assertEqual(tent.error("regun", wave="blue", gun=40), "unknown")
