import shutil

from support import BoxCase


class Restore(BoxCase):
    def test_the_mornings_copy(self):
        """R11.1, R11.2, R11.4, R11.10: the lost route's signal goes back before its track is used."""
        folder, backup = self.bench.files / "box", self.bench.files / "backup"
        self.bench.env["DATA_DIR"] = str(folder)
        box = self.open()
        box.set("away")
        box.process.kill()
        shutil.copytree(folder, backup, symlinks=True)
        box.reboot()
        box.set("in-main")
        box.ticks()
        box.process.kill()
        shutil.rmtree(folder)
        backup.rename(folder)
        self.bench.clock.advance(seconds=1)
        self.assertEqual(self.bench.run("restore").code, 0)
        box.reboot()
        box.set("shunt")
        box.ticks(12)
        self.assertEqual((box.phases(), self.field.at["s1"]), ({"shunt": "offered"}, "stop"))
