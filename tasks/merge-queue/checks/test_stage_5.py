from support import Queue, QueueCase

from testkit import background


class Replicas(QueueCase):
    def test_one_tick_at_a_time(self):
        """R5.1, R5.2, R5.5, R5.8: the second replica is turned away."""
        other = Queue(self.world)
        other.enqueue(1)
        other.call(409, "POST", "/lease/break", {"epoch": 1}, error="stale")
        gate = self.world.stall("POST /builds", acts_first=True)
        first = background(self.queue.tick)
        gate.wait()
        other.tick(409, error="busy")
        gate.open()
        first.result()
        self.assertIsNone(other.view()["lease"])
