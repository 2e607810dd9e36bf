"""Starting an embedded Ray, or joining a cluster."""

import contextlib
import logging
import os
import secrets
import site
import socket
import warnings
from collections.abc import Iterator
from pathlib import Path

from engram.errors import InputError, RunStopped
from engram.files import private_folder, remove

QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
}
EMBEDDED = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on every system, this keeps it to loopback
    "RAY_memory_monitor_refresh_ms": "0",  # it would kill the workers, where the sandboxes' limits should act
    "RAY_worker_niceness": "0",  # or agents would be timed at a lower priority
    "RAY_enable_worker_prestart": "0",
    "RAY_task_events_report_interval_ms": "0",  # a record of every call, for a dashboard that is off
    # The one node is not to be given up because agents keep it busy.
    "RAY_health_check_failure_threshold": "1000",
    "RAY_agent_register_timeout_ms": "180000",
    "RAY_worker_register_timeout_seconds": "180",
}
# All that an embedded Ray's processes keep of the user's environment. Keys reach them by a call.
INHERITED = (
    *("PATH", "LANG", "LC_ALL", "TMPDIR", "PYTHONPATH", "LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR"),
    *("XDG_CACHE_HOME", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"),
)
CONNECT_SECONDS = 10


@contextlib.contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.clear()
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _private_home(folder_name: str) -> Path:
    remove(private_folder(folder_name))
    home = private_folder(folder_name)
    # Without this file Ray asks cloud metadata addresses which cloud it is on, whatever its settings.
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    # Ray would make its own token, and say so on stderr.
    (home / ".ray").mkdir(mode=0o700, exist_ok=True)
    (home / ".ray" / "auth_token").touch(mode=0o600)
    (home / ".ray" / "auth_token").write_text(secrets.token_hex(32))
    return home


def _first_line(error: Exception) -> str:
    return (str(error).strip().partition("\n")[0] or type(error).__name__).rstrip(".")


@contextlib.contextmanager
def embedded_ray(folder_name: str) -> Iterator[None]:
    """A Ray that listens on loopback alone, connects to nothing else, and dies with this thread."""
    home = _private_home(folder_name)
    variables = {name: os.environ[name] for name in INHERITED if name in os.environ} | QUIET | EMBEDDED
    variables |= {"HOME": str(home), "PYTHONUSERBASE": site.getuserbase()}
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(remove, home)
        with _environment(variables), warnings.catch_warnings(action="ignore"):
            import ray  # it reads some of these variables on import

            if ray._private.ray_constants.ENABLE_RAY_CLUSTER:
                raise InputError("Ray was imported before Engram could confine it to loopback.")
            cleanup.callback(ray.shutdown)
            try:
                ray.init(
                    address="local",
                    include_dashboard=False,
                    object_store_memory=256 * 2**20,
                    log_to_driver=False,
                    logging_level=logging.ERROR,
                    _temp_dir=str(home),
                )
            except Exception as error:  # Ray raises the bare class
                raise RunStopped(f"Ray did not start: {_first_line(error)}.") from None
        yield


def check_address(address: str) -> None:
    """Ray itself would keep trying a wrong address for minutes."""
    if address == "auto":
        return
    host, _, port = address.rpartition(":")
    if "://" in address or not host or not port.isdigit() or int(port) > 65535:
        raise InputError(
            f"--cluster takes `auto` or the head's HOST:PORT, not {address!r}. Run Engram on one of the "
            "cluster's nodes, or under `ray job submit`; see docs/cluster.md."
        )
    try:
        socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise InputError(f"No Ray cluster answers at {address} ({error}). See docs/cluster.md.") from None


@contextlib.contextmanager
def joined_cluster(address: str) -> Iterator[None]:
    check_address(address)
    os.environ.update(QUIET)
    import ray

    try:
        with warnings.catch_warnings(action="ignore"):
            ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
    except Exception as error:
        raise RunStopped(
            f"The Ray cluster at {address} cannot be joined: {_first_line(error)}. "
            "Run Engram on one of its nodes; see docs/cluster.md."
        ) from None
    try:
        yield
    finally:
        ray.shutdown()
