from support import QueueCase, event


class OutOfOrder(QueueCase):
    def test_an_approval_overtakes_its_push(self):
        """R3.1, R3.2, R3.3: it waits, and cannot be rewritten."""
        self.queue.hear(1, 2, "approve")
        self.queue.shows(1, state="open", gap=True)
        self.queue.call(409, "POST", "/hooks/forge", event(1, 2, "close"), error="mismatch")
        self.queue.hear(1, 1, "push h1")
        self.queue.shows(1, state="queued", gap=False)
