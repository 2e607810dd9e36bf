from support import Library

from testkit import BenchCase


class Archive(BenchCase):
    def test_one_good_record_and_one_torn(self):
        """R6.1, R6.4, R6.5: the second record never ends."""
        library = Library(self.bench)
        answer = library.load('<DOC ID="a"><TITLE>Caf&#233;</TITLE></DOC>\n<DOC ID="b"><TEXT>The disk')
        self.assertEqual(answer["imported"], 1)
        self.assertEqual([(bad["line"], bad["problem"]) for bad in answer["problems"]], [(2, "unclosed")])
        self.assertEqual(library.scores("cafe"), {"a": 3})
