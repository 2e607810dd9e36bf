from support import full_lab, op, read

from testkit import BenchCase


class Exports(BenchCase):
    def test_a_median_and_a_bad_point(self):
        """R4.1, R4.2, R4.9, R4.11: one good file and one bad."""
        self.bench.write("good.csv", 'Operator,Reading,Signal\n"Okafor, N.",r,410 415 9000*3\n')
        self.bench.write("bad.csv", "reading,signal\nr,1\nr,1.5\n")
        lab = full_lab(self.bench)
        lab.record(read("r", "a"))
        lab.expect(op("ingest", path="good.csv"), readings=1)
        lab.refuse(op("ingest", path="bad.csv"), "malformed", line=3)
        lab.reading("r", value=9000)
        lab.run()
