"""A Ray cluster in network namespaces of its own, with no route out and no folder in common."""

import contextlib
import ctypes
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.provider import Provider
from tests.runs import wait_for

HEAD, PORT = "10.77.0.1", 6379
CLONE_NEWNET = 0x40000000


def ip(*words):
    return subprocess.run(["ip", *words], check=True, capture_output=True, text=True).stdout


class Cluster:
    """Node 1 is the head, which has no cores and alone can see `folder`."""

    def __init__(
        self, folder, python=sys.executable, head_options=("--include-dashboard=false",), head_env=None
    ):
        self.folder, self.python, self._head_options = folder, str(python), head_options
        self._head_env = head_env
        self.address = f"{HEAD}:{PORT}"
        self._cleanup = contextlib.ExitStack()

    def __enter__(self):
        with self._cleanup:
            # One path on every node, with a different folder mounted there.
            self.local = Path(
                self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="c", dir="/tmp"))
            )
            self._add_namespace(1)
            self._ip(1, "link", "add", "lan", "type", "bridge")
            self._ip(1, "address", "add", f"{HEAD}/24", "dev", "lan")
            self._ip(1, "link", "set", "lan", "up")
            head = ["--head", f"--port={PORT}", "--num-cpus=0", f"--temp-dir={self.local}/ray"]
            self._start_ray(1, [*head, *self._head_options], env=self._head_env)
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def namespace(self, node):
        return f"engram-{self.local.name}-{node}"

    def _ip(self, node, *words):
        return ip("-n", self.namespace(node), *words)

    def _add_namespace(self, node):
        ip("netns", "add", self.namespace(node))
        self._cleanup.callback(ip, "netns", "delete", self.namespace(node))
        self._cleanup.callback(self.kill, node)
        self._ip(node, "link", "set", "lo", "up")
        (self.folder / f"node{node}").mkdir()
        (self.folder / f"node{node}" / "ray_bootstrap_config.yaml").write_text("{}\n")

    def add_worker(self, node, hide=()):
        """`hide`: programs that this node lacks."""
        self._add_namespace(node)
        self._ip(1, "link", "add", f"to{node}", "type", "veth", "peer", "lan", "netns", self.namespace(node))
        self._ip(1, "link", "set", f"to{node}", "master", "lan", "up")
        self._ip(node, "address", "add", f"10.77.0.{node}/24", "dev", "lan")
        self._ip(node, "link", "set", "lan", "up")
        assert "default" not in self._ip(node, "route") + self._ip(1, "route")
        self._start_ray(node, [f"--address={self.address}", "--num-cpus=1"], hide=hide)

    def _start_ray(self, node, options, **surroundings):
        options = [*options, f"--node-ip-address=10.77.0.{node}", f"--object-store-memory={2**27}"]
        log = self.folder / f"node{node}.log"
        with log.open("w") as output:
            words = ["ray.scripts.scripts", "start", "--disable-usage-stats", *options]
            status = self.start(node, *words, **surroundings, stdout=output, stderr=output).wait(300)
        assert status == 0, log.read_text()

    def start(self, node, module, *words, env=None, hide=(), **options):
        mounts = [["--bind", self.folder / f"node{node}", self.local]]
        mounts += [["-t", "tmpfs", "none", self.folder]] if node != 1 else []
        mounts += [["--bind", os.devnull, program] for program in hide]
        script = "".join(f"mount {shlex.join(map(str, mount))} && " for mount in mounts) + 'exec "$@"'
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.local),
            "TMPDIR": str(self.local),
            "LANG": "C.UTF-8",
        }
        variables |= {
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": "0123abcd" * 8,
            # As in examples/cluster/node.sh. At Ray's usual priority, a busy machine starves a worker
            # until the driver gives it up.
            "RAY_worker_niceness": "0",
            "RAY_memory_monitor_refresh_ms": "0",
        }
        argv = [
            "ip",
            "netns",
            "exec",
            self.namespace(node),
            "sh",
            "-c",
            script,
            "sh",
            self.python,
            "-m",
            module,
        ]
        options = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "start_new_session": True,  # Linux shares cores out by session, and a node needs its own share
        } | options
        return subprocess.Popen(
            [*argv, *map(str, words)], cwd="/", env=variables | (env or {}), text=True, **options
        )

    def connect(self, node, state):
        self._ip(1, "link", "set", f"to{node}", state)

    def kill(self, node):
        """Every process in that namespace is one that this cluster started."""

        def none_left():
            pids = set(map(int, ip("netns", "pids", self.namespace(node)).split())) - {os.getpid()}
            for pid in pids:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            return not pids

        wait_for(none_left)

    def provider(self, script, **options):
        namespace = Path("/run/netns") / self.namespace(1)

        class HeadProvider(Provider):
            async def _start(self):  # in the provider's own thread, which alone changes its network
                with namespace.open() as file:
                    assert ctypes.CDLL(None).setns(file.fileno(), CLONE_NEWNET) == 0
                await super()._start()

        return HeadProvider(script, host=HEAD, **options)
