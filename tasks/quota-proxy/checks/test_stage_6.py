from support import Proxy

from testkit import BenchCase


class OldLogs(BenchCase):
    def test_import(self):
        """R6.1, R6.2, R6.4: one good line and one bad."""
        proxy = Proxy(self.bench).plan()
        self.assertEqual(
            proxy.upload_log('[07/Jan/2030:08:00:00] acme 200 units=3 "GET /"\njunk\n'), (1, 1, [2])
        )
        self.assertEqual(proxy.used(), 3)
