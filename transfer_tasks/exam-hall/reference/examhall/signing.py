# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""Digests and signatures, as both programs write them."""

import hashlib
import hmac


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def sign(secret: str, message: str | bytes) -> str:
    content = message.encode() if isinstance(message, str) else message
    return hmac.new(secret.encode(), content, "sha256").hexdigest()


def sign_request(secret: str, path: str, body: bytes) -> str:
    return sign(secret, path.encode() + b"\n" + body)


def agrees(offered: object, expected: str) -> bool:
    return isinstance(offered, str) and offered.isascii() and hmac.compare_digest(offered, expected)
