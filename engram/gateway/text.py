"""Fitting text into a prompt."""


def clip(text: str, limit: int) -> str:
    """About `limit` characters at most. Both ends are kept, since errors and conclusions come last."""
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[... {len(text) - 2 * half} characters left out ...]\n{text[len(text) - half :]}"
