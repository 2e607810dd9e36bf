from support import Scheduler

from testkit import BenchCase


class Crontabs(BenchCase):
    def test_import(self):
        """R6.1, R6.3, R6.5: one good entry, and one without a name."""
        s = Scheduler(self.bench)
        answer = s.do("import", text="# job: backup\n@daily backup.sh --all\n0 3 * * * tidy.sh\n")
        self.assertEqual(answer["defined"], ["backup"])
        self.assertEqual([(bad["line"], bad["why"]) for bad in answer["rejected"]], [(3, "unnamed")])
        self.assertEqual(s.do("show", job="backup")["command"], "backup.sh --all")
