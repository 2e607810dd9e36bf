import random

from support import SiteCase, fuse, gives, post, seconds

PAIR = [fuse("grid", 32), post("a", fallback=0, hold=300), post("b", fallback=0, hold=300)]


class Radio(SiteCase):
    def test_room_is_handed_on_once_it_is_known_to_be_free(self):
        """R3.3, R3.5, R3.6, R3.7, R3.12: the second car starts when the first has answered."""
        site, now = self.open(*PAIR), seconds(self.bench)
        site.plug(a=32)
        site.ack(site.step().values())
        site.plug(b=32)
        lowered = site.step()["a"]
        self.assertEqual((gives(lowered, now), lowered["steps"][-1][0]), (16, now + 300))
        self.assertEqual(site.read("circuit", "ceiling", id="grid"), ([32, 32, 32],))
        site.ack([lowered])
        self.assertEqual(gives(site.step()["b"], now), 16)
        self.assertEqual(site.refusal("ack", acks=[{"charger": "a", "seq": lowered["seq"] + 1}]), "unknown")

    def test_a_short_history_with_kills(self):
        """R3.7, R3.10: with no acks at all, the highest commands of the two must fit together."""
        site, dice = self.open(*PAIR, tripwire=self.bench.tripwire()), random.Random(3)
        most = {"a": 0, "b": 0}
        for point in (1, 2):
            site.plug(**{"ab"[point - 1]: dice.randint(20, 32)})
            replies = [site.cut_off_at(point, "step"), site.do("step")]
            for command in (command for reply in replies if reply for command in reply["commands"]):
                most[command["charger"]] = max(most[command["charger"]], gives(command, seconds(self.bench)))
        self.assertTrue(0 < sum(most.values()) <= 32, most)
