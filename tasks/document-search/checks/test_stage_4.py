from support import Library

from testkit import BenchCase


class Synonyms(BenchCase):
    def test_attorney_finds_lawyer(self):
        """R4.1, R4.2, R4.5: one group, and the sidebar."""
        library = Library(self.bench)
        library.put("a", "Ask a lawyer.", tags=["memo"])
        library.call("PUT /synonyms", {"groups": [["attorney", "lawyer"]]})
        self.assertEqual(library.search("attorney")["tags"], {"memo": 1})
        library.call("PUT /synonyms", {"groups": [["alone"]]}, expect="invalid")
