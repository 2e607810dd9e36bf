import contextlib
import random

from support import Camera, Queue, wish

from testkit import BenchCase


class Exposing(BenchCase):
    def test_a_spoilt_frame_is_taken_again(self):
        """R3.2, R3.3, R3.13"""
        queue, camera = Queue(self.bench), Camera(self.bench)
        queue.book(wish("m31", 1, (0, 9)))
        camera.fate = "spoilt"
        queue.tick(0)
        self.assertEqual(queue.show("m31", "good open"), (0, 1))
        camera.fate = "good"
        queue.tick(1, 2)
        self.assertEqual(camera.taken, [(0, "m31"), (1, "m31")])
        self.assertEqual(queue.show("m31", "state good open"), ("done", 1, 0))

    def test_a_short_seeded_night_with_kills(self):
        """R3.4, R3.10"""
        wire, dice = self.bench.tripwire(), random.Random(3)
        queue, camera = Queue(self.bench, tripwire=wire), Camera(self.bench)
        queue.book(wish("m31", 3, (0, 30)))
        for slot in range(4):
            camera.link = dice.choice(["fine", "mute", "late"])
            wire.kill_at(slot + 1)
            with contextlib.suppress(OSError):
                queue.tick(slot)
            wire.disarm()
            if wire.tripped:
                queue.restart()
        camera.link = "fine"
        queue.tick(*range(4, 9))
        self.assertEqual((queue.show("m31", "good"), len(camera.frames)), (3, 3))
