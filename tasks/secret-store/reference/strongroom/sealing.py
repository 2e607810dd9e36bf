"""Values are sealed with an inner key, which is itself sealed with the master key."""

import hashlib
import os

KEY_FILE = "master.key"


def _mask(key: bytes, nonce: bytes, data: bytes) -> bytes:
    stream = hashlib.shake_256(key + nonce).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))


def _tag(key: bytes, body: bytes) -> bytes:
    return hashlib.blake2s(body, key=hashlib.sha256(key).digest()).digest()


def seal(key: bytes, plain: bytes) -> bytes:
    nonce = os.urandom(16)
    body = nonce + _mask(key, nonce, plain)
    return _tag(key, body) + body


def unseal(key: bytes, box: bytes) -> bytes | None:
    return _mask(key, box[32:48], box[48:]) if _tag(key, box[32:]) == box[:32] else None


def mint() -> str:
    return os.urandom(32).hex()


def master_key() -> bytes:
    try:
        with open(KEY_FILE, "rb") as source:
            return source.read()
    except OSError:
        return b""


def install(key: bytes) -> None:
    with open(os.open(KEY_FILE + ".next", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb", 0) as draft:
        draft.write(key)
        os.fsync(draft)
    os.replace(KEY_FILE + ".next", KEY_FILE)
