from support import SiteCase, fuse, gives, post, seconds


class OldBox(SiteCase):
    def test_a_box_is_turned_down_to_make_room(self):
        """R8.1, R8.4, R8.5, R8.10: our charger gets the room when the log shows it."""
        settings = self.bench.write("data/bay1/BUDGET.CFG", "END\r\n")
        self.bench.write("data/bay1/RUN.LOG", "1 320\r\n")
        site = self.open(fuse("grid", 32), post("bay", box="bay1", fallback=0), post("a", fallback=0))
        site.plug(bay=22, a=10)
        self.assertFalse(any(gives(command, seconds(self.bench)) for command in site.step().values()))
        self.assertIn("220*", settings.read_text())
        self.bench.write("data/bay1/RUN.LOG", "1 320\r\n2 220\r\n")
        self.assertEqual(gives(site.step()["a"], seconds(self.bench)), 10)
        self.assertEqual(site.refusal("install", chargers=[post("x", box="none", fallback=0)]), "unknown")
