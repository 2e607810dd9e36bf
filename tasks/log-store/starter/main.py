import socket

from plumbing import serve_connections


def attend(connection: socket.socket) -> None:
    connection.recv(65536)
    connection.sendall(b'{"ok": false, "error": "not_implemented"}\n')


if __name__ == "__main__":
    serve_connections(attend)
