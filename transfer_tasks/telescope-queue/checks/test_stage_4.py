from support import Archive, Camera, Queue, wish

from testkit import BenchCase


class Reboots(BenchCase):
    def test_the_archive_knows_what_the_instrument_forgot(self):
        """R4.1, R4.2, R4.3"""
        queue, camera = Queue(self.bench), Camera(self.bench)
        archive = Archive(self.bench, camera)
        queue.book(wish("m31", 1, (0, 9)))
        queue.tick(0)
        camera.reboot()
        queue.tick(1)
        self.assertEqual(queue.show("m31", "good open"), (0, 1))
        archive.complete = 1
        queue.tick(2)
        self.assertEqual(queue.show("m31"), "done")
