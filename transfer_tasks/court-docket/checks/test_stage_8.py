from support import OfficeCase, seal


class Bridge(OfficeCase):
    def test_a_card_is_brought_in_and_sealed(self):
        """R8.3, R8.11: the title goes to the office, and then leaves the annex."""
        lines = [b"00000100001CCV", b"00000200001W0104300930", b"00000300001TBond", b"00000400001XN"]
        cards = self.bench.write("annex/CARDS", b"".join(b"%s*%02X\r\n" % (b, sum(b) % 251) for b in lines))
        office = self.open(as_peer="office")
        self.assertEqual(self.bench.run("bridge", cards.parent).code, 0)
        brought = office.item("card-1")
        self.assertEqual((brought["title"], brought["filed"]), ("Bond", "2030-01-04T09:30:00Z"))
        office.enter(seal("order", "card-1"))
        self.assertEqual(self.bench.run("bridge", cards.parent).code, 0)
        self.assertNotIn(b"Bond", cards.read_bytes())
