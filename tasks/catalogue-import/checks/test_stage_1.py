from support import Supplier, feed, problems, stocked

from testkit import BenchCase


class Feeds(BenchCase):
    def test_load_and_look(self):
        """R1.2, R1.4, R1.9: a feed goes in and comes out."""
        acme = stocked(self.bench, 'sofa,"Sofa, red",499.9,3')
        self.assertEqual(acme.export(), [("SOFA", "Sofa, red", 49990, 3)])
        self.assertEqual(acme.status(), (1, 1))

    def test_a_bad_price(self):
        """R1.10, R1.11: the problem is located."""
        self.assertEqual(problems(Supplier(self.bench).load(feed("A,Axe,1,1", "B,Bat,free,1"))), ["3 price"])
