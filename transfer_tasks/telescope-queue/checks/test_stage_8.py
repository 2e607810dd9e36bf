from support import Camera, Queue, Staff, at, wish

from testkit import BenchCase


class SignUp(BenchCase):
    def test_staff_and_queue_keep_out_of_each_other_s_way(self):
        """R8.1, R8.2, R8.8"""
        staff, queue = Staff(self.bench), Queue(self.bench)
        Camera(self.bench)
        staff("book cam 300107 1300 1400 ines")
        self.assertEqual(queue.offer(wish("m31", 1, (24, 30))), "full")
        queue.book(wish("m31", 1, (30, 31)))
        queue.tick(30)
        self.assertEqual(staff(f"who cam {at(30)}"), "queue")
