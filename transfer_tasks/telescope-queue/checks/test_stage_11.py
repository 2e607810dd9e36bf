from support import Camera, Queue, period, wish

from testkit import BenchCase


class Voids(BenchCase):
    def test_a_void_frame_is_owed_again(self):
        """R11.1, R11.2, R11.3"""
        queue, _ = Queue(self.bench), Camera(self.bench)
        queue.book(wish("a", 2, (0, 9)))
        queue.tick(0, 1, 2)
        self.assertEqual(queue.verdict("void", instrument="cam", **period(0, 3)), "invalid")
        queue.void(0, 1)
        self.assertEqual(queue.show("a", "state good"), ("queued", 1))
