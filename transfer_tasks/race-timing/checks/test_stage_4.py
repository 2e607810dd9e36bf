from support import TentCase, seen


class History(TentCase):
    def test_an_old_version_stays(self):
        """R4.1, R4.3, R4.4: a new winner does not alter the screenshot."""
        tent = self.pitch().sprint({1: 900, 2: None})
        tent.write("reads", reads=[seen(2, 700)])
        self.assertEqual(tent.rows(version=3), [(1, 900, 1)])
        self.assertEqual(tent.column("place", 1, version=4), [2])
        self.assertEqual(tent.ask("changes", since=3)["bibs"], [2])
        self.assertEqual(tent.error("standings", version=5), "unknown")
