from support import INIT, ROOT, op, play

from testkit import BenchCase


class Keeper(BenchCase):
    def test_adopt_and_fetch(self):
        """R5.1, R5.3, R5.5, R5.10: an adopted secret is fetched by its old name."""
        self.bench.write("dump", "S\tMail.Key\t1\tb25l\nrubbish\n")
        play(
            self.bench,
            INIT,
            op("adopt", {"secrets": 1, "skipped": [2]}, file="dump"),
            op("adopt", "missing", file="nope"),
        )
        self.assertEqual(self.bench.run("fetch", "Mail.Key", env={"KEEPER_AUTH": ROOT}).stdout, "one")
