from support import Library, ids

from testkit import BenchCase


class History(BenchCase):
    def test_a_deleted_hit_is_still_on_its_page(self):
        """R3.1, R3.2, R3.4, R3.6: paging across a deletion."""
        library = Library(self.bench)
        library.fill(a="lease", b="lease")
        cursor = library.search("lease", limit=1)["next"]
        library.call("DELETE /docs/b")
        self.assertEqual(ids(library.search(cursor=cursor)), ["b"])
        self.assertEqual(library.found("lease", as_of=1), "a")
        self.assertEqual(
            [change["revision"] for change in library.call("GET /docs/b/changes")["changes"]], [2, 3]
        )
        library.search("lease", as_of=4, expect="invalid")
