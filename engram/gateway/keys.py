"""The keys of the endpoints that a run names, and no others."""

from collections.abc import Iterable, Mapping

from engram.errors import InputError
from engram.settings import Endpoint


def read_keys(endpoints: Iterable[Endpoint], environ: Mapping[str, str]) -> dict[str, str]:
    """Each endpoint's `key_variable` with its value."""
    keys = {}
    for endpoint in endpoints:
        variable = endpoint.key_variable
        if variable is None:
            continue
        if not variable.isidentifier():
            # It may well be the key itself, so it is not repeated.
            raise InputError(
                f"--api-key-env for {endpoint.model} takes the name of an environment variable, "
                "not the key. Put the key in a variable and give that variable's name."
            )
        key = environ.get(variable, "").strip()
        if not key:
            raise InputError(
                f"{endpoint.model} needs a key, and {variable} is not set. "
                f"Run `export {variable}=...`, or name another variable with --api-key-env."
            )
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{variable} holds a character that no key has. Copy the key again.")
        keys[variable] = key
    return keys
