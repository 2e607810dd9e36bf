from contextlib import closing

from support import Api, Proxy

from testkit import BenchCase


class BigBodies(BenchCase):
    def test_chunks_and_cookies(self):
        """R5.3, R5.9: a chunked answer with a repeated header."""
        head = b"HTTP/1.1 200 OK\r\nSet-Cookie: a\r\nSet-Cookie: b\r\nTransfer-Encoding: chunked\r\n\r\n"
        Api(self.bench, head + b"2\r\nOs\r\n2\r\nlo\r\n0\r\n\r\n")
        with closing(Proxy(self.bench).plan().begin()) as client, client.getresponse() as response:
            self.assertEqual((response.read(), response.headers.get_all("Set-Cookie")), (b"Oslo", ["a", "b"]))
