"""Proof that this machine's sandbox works, before a token is spent."""

import os
import shutil

from engram.files import scratch_folder
from engram.sandbox.layout import Layout
from engram.sandbox.link import SandboxFault
from engram.sandbox.protocol import WORKSPACE, Mount
from engram.sandbox.session import open_sandbox

INSTALL = "Install it with `sudo apt-get install bubblewrap` (Fedora: `sudo dnf install bubblewrap`)"
PROOF = """
import os, socket, sqlite3, sys
assert not os.path.exists(sys.argv[1]), "the host's files are visible"
assert "lo" in dict(socket.if_nameindex()).values(), "there is no loopback"
assert os.readlink("/proc/self/ns/net") != sys.argv[2], "the host's network is shared"
open("written", "w").close()
"""


async def sandbox_problem() -> str | None:
    """Why bubblewrap cannot be used here, with the fix; None when it can."""
    if shutil.which("bwrap") is None:
        return f"bubblewrap is not installed. {INSTALL}; it needs Linux"
    with scratch_folder() as scratch:
        workspace = scratch / "workspace"
        workspace.mkdir()
        network = os.readlink("/proc/self/ns/net")
        try:
            async with open_sandbox(
                Layout("bwrap", scratch, [Mount(workspace, WORKSPACE, writable=True)])
            ) as sandbox:
                proof = await sandbox.run(["python3", "-c", PROOF, str(workspace), network], timeout=60)
        except SandboxFault as fault:
            return (
                f"bubblewrap cannot start ({fault}). It needs user namespaces and a /proc of its own, "
                "which Docker, Kubernetes and Ubuntu's AppArmor deny by default: see docs/isolation.md"
            )
        if proof.exit_code != 0 or not (workspace / "written").exists():
            return f"the sandbox failed its self-test: {proof.output.strip()[-300:]}"
    return None
