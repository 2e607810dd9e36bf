"""Starting an embedded Ray, or joining a cluster."""

import contextlib
import logging
import os
import secrets
import site
import warnings
from collections.abc import Iterator

from engram.errors import InputError
from engram.files import private_folder, remove

QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
}
# All that an embedded Ray's processes keep of the user's environment. Keys reach them by a call.
INHERITED = (
    *("PATH", "LANG", "LC_ALL", "TMPDIR", "PYTHONPATH", "LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR"),
    *("XDG_CACHE_HOME", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"),
)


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


@contextlib.contextmanager
def embedded_ray(folder_name: str) -> Iterator[None]:
    """A Ray that listens on loopback alone, connects to nothing else, and dies with this thread."""
    remove(private_folder(folder_name))
    home = private_folder(folder_name)
    # Without this file Ray asks cloud metadata addresses which cloud it is on, whatever its settings.
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    # Ray would make its own token, and say so on stderr.
    (home / ".ray").mkdir(mode=0o700)
    (home / ".ray" / "auth_token").touch(mode=0o600)
    (home / ".ray" / "auth_token").write_text(secrets.token_hex(32))
    variables = {name: os.environ[name] for name in INHERITED if name in os.environ} | QUIET
    variables |= {
        "HOME": str(home),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "PYTHONUSERBASE": site.getuserbase(),
    }
    # Under memory pressure Ray would kill the workers, where the sandboxes' own limits should act.
    variables |= {"RAY_memory_monitor_refresh_ms": "0", "RAY_enable_worker_prestart": "0"}
    variables |= {"RAY_worker_niceness": "0"}  # or agents would be timed at a lower priority
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(remove, home)
        with _environment(variables), warnings.catch_warnings(action="ignore"):
            import ray  # it reads some of these variables on import

            if ray._private.ray_constants.ENABLE_RAY_CLUSTER:
                raise InputError(
                    "Ray was imported before Engram could confine it to loopback. Import it later."
                )
            cleanup.callback(ray.shutdown)
            ray.init(
                address="local",
                include_dashboard=False,
                object_store_memory=256 * 2**20,
                log_to_driver=False,
                logging_level=logging.ERROR,
                _temp_dir=str(home),
            )
        yield


@contextlib.contextmanager
def joined_cluster(address: str) -> Iterator[None]:
    os.environ.update(QUIET)
    import ray

    try:
        with warnings.catch_warnings(action="ignore"):
            ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, RuntimeError, ValueError, ImportError, ray.exceptions.RayError) as error:
        raise InputError(
            f"The Ray cluster at {address} cannot be joined: {str(error).splitlines()[0]} "
            "Run Engram on one of its nodes; see docs/cluster.md."
        ) from None
    try:
        yield
    finally:
        ray.shutdown()
