import socket

from plumbing import serve_connections


def converse(connection: socket.socket) -> None:
    with connection.makefile("rb") as lines:
        for _ in lines:
            connection.sendall(b"502 not implemented\r\n")


if __name__ == "__main__":
    serve_connections(converse)
