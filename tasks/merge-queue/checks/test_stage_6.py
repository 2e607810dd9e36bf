from support import QueueCase


class OldBot(QueueCase):
    def test_a_short_log(self):
        """R6.1, R6.3, R6.4: two events and a torn line."""
        log = "[1893945600] sync #5/1 abc\n[2030-01-06 17:04:05 +0100] r+ #5/2\n[1893945900] sync #6/\n"
        self.queue.call(200, "POST", "/import", log, added=2, known=0, rejected=[3])
        self.queue.shows(5, state="queued", head="abc")
