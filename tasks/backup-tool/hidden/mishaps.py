"""Kills and bit rot, knowing nothing of how the vault is laid out."""

from itertools import count

from support import words


def kill_everywhere(bench, commands_for, stride=1):
    """Run the commands for attempt 1, 2, ..., killing each after a later write, until one runs through."""
    wire = bench.tripwire()
    for attempt in count(1):
        wire.kill_at(1 + (attempt - 1) * stride + max(0, attempt - 25) ** 2, "after")
        result = bench.run(*words(commands_for(attempt)), tripwire=wire)
        if not wire.tripped:
            assert result.code == 0, result
            return range(1, attempt + 1)
    raise AssertionError


def rot(bench, content):
    """Flip a bit in each stored copy of some stretch of the content."""
    stored = {path: path.read_bytes() for path in bench.data.rglob("*") if path.is_file()}
    for offset in range(len(content) // 2, len(content) - 24, 100):
        stretch = content[offset : offset + 24]
        if holders := [path for path in stored if stretch in stored[path]]:
            for path in holders:
                mode = path.stat().st_mode
                path.chmod(0o600)
                path.write_bytes(stored[path].replace(stretch, bytes([stretch[0] ^ 1]) + stretch[1:]))
                path.chmod(mode)
            return
    raise AssertionError("the contents are not in the vault as they were given (R1.12)")
