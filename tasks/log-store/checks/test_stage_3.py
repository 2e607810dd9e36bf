from support import includes, start

from testkit import BenchCase


class Lookups(BenchCase):
    def test_a_log_as_a_table(self):
        """R3.1, R3.2, R3.3, R3.4, R3.6: values now and earlier."""
        reel = start(self.bench, "people")
        reel.append("people", ("ann", b"Leeds"), ("bob", b"York"), ("ann", b"Hull"), ("bob", None))
        includes(reel.ok("get", log="people", key="ann"), offset=2, body=b"Hull")
        includes(reel.ok("get", log="people", key="ann", upto=2), offset=0, body=b"Leeds")
        reel.refused("no_key", "get", log="people", key="bob")
        self.assertEqual([found["key"] for found in reel.ok("keys", log="people")["keys"]], ["ann"])
        includes(reel.ok("locate", log="people", time=2**50), upto=4)
