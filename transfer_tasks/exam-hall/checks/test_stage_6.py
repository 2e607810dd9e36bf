import json

from support import Centre, pick, sec

from testkit import BenchCase


class OnTheLaptop(BenchCase):
    def test_an_answer_travels(self):
        """R6.2, R6.3, R6.4, R6.5, R6.7, R6.8, R6.13: set up, note, rekey, sync."""
        centre = Centre(self.bench, as_peer="hall")
        centre.equip()
        uptime = self.bench.write("uptime", "morning 7000\n")
        env = {"DATA_DIR": str(self.bench.files / "laptop"), "UPTIME_FILE": str(uptime)}
        notes = json.dumps([{"answer": pick("ada", "C")}])
        self.assertEqual(self.bench.run("desk", "sync", env=env).code, 2)
        for words in (["setup", "d1", "secret-d1"], ["note"], ["rekey"], ["sync"]):
            self.assertEqual(self.bench.run("desk", *words, stdin=notes, env=env).code, 0)
        self.assertEqual(self.bench.run("desk", "status", env=env).json()["waiting"], 0)
        self.assertEqual(centre.placed(7), sec(7))
