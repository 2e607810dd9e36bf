import zlib

from support import ElectionCase


class Shelf(ElectionCase):
    def test_boxes_go_both_ways(self):
        """R8.1, R8.2, R8.3, R8.5: a shelf with one box, as Tallyman would leave it."""
        sheet = b"1 2,1,\n2 ,,1\n"
        self.bench.write("data/shelf/harbour/ROLL", "ANN\nBOB\nCY\n")
        self.bench.write("data/shelf/harbour/S0001.DAT", sheet)
        index = self.bench.write(
            "data/shelf/harbour/INDEX", f"PIER S0001.DAT {len(sheet)} {zlib.crc32(sheet):08X} OPEN\n"
        )
        early, joined, pulled, page = self.in_harbour(
            "pull harbour", "shelve harbour", "pull harbour", "papers harbour pier --limit 5"
        )
        self.assert_has(early, error="conflict")
        self.assert_has(joined, revision=2)
        self.assert_has(pulled, revision=2)
        self.assertEqual([paper["ranking"] for paper in page["papers"]], [["bob", "ann"], ["cy"]])
        self.assertEqual(sorted(line.split()[0] for line in index.read_text().splitlines()), ["HALL", "PIER"])
