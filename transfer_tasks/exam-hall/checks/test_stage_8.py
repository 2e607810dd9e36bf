import zlib

from support import Centre, verdict

from testkit import BenchCase


class Pencils(BenchCase):
    def test_a_sheet_goes_in_and_a_slip_comes_out(self):
        """R8.1, R8.4, R8.5, R8.10: the file is what one `scan` leaves, and the marks what one `mark` does."""
        centre = Centre(self.bench)
        centre.seat("ADA")
        self.assertEqual(verdict(centre.post("/exams/maths/paper", {"zone": "UTC"})), "unknown")
        line = b"S ADA 3001070901 19,0,81"
        self.bench.write("data/paper/maths/SHEETS.DAT", b"%s|%08x\r\n" % (line, zlib.crc32(line)))
        centre.do("/exams/maths/paper", {"zone": "Europe/London"})
        self.assertEqual(centre.see("ADA", "answers"), {"q1": "B", "q3": "A"})
        centre.do("/exams/maths/slips", {})
        self.assertIn(b"ADA0000000102000001", (self.bench.data / "paper/maths/MARKS.DAT").read_bytes())
