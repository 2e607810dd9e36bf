from support import Library

from testkit import BenchCase


class Documents(BenchCase):
    def test_put_find_delete(self):
        """R1.2, R1.3, R1.4, R1.6, R1.7: the example."""
        library = Library(self.bench)
        self.assertEqual(library.put("lease-7", "The lease ends in May.", "Café lease"), 1)
        self.assertEqual(library.scores("cafe lease"), {"lease-7": 7})
        self.assertEqual(library.call("GET /docs/lease-7")["title"], "Café lease")
        library.call("DELETE /docs/lease-7")
        library.call("GET /docs/lease-7", expect="missing")
