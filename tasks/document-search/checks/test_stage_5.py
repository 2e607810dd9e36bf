from support import Library

from testkit import BenchCase


class Retention(BenchCase):
    def test_trim_hold_purge(self):
        """R5.1, R5.3, R5.4, R5.6: revision 1 is held, and revision 0 is not."""
        library = Library(self.bench)
        library.fill(a="lease", b="lease")
        library.call("PUT /holds/smith", {"revision": 1})
        library.call("POST /trim", {"before": 2})
        self.assertEqual(library.found("lease", as_of=1), "a")
        library.search("lease", as_of=0, expect="trimmed")
        library.call("DELETE /holds/smith")
        library.call("POST /docs/b/purge")
        self.assertEqual(library.found("lease"), "a")
