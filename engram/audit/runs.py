"""What a run holds: its logs, the folders that its jobs ended with, and the files beside them."""

from collections.abc import Iterator
from pathlib import Path

from engram.audit.documents import MAX_FILE_BYTES, Document, Unread, decode, list_files, shown, too_large
from engram.errors import InputError
from engram.store.objects import CHUNK_BYTES, Objects
from engram.store.run import Run

_NOT_WORK = ("home", "private")  # an agent's own state, which repeats the log


_REPEATED = ("objects", "workspaces", "report.html")  # read through the jobs that made them


def is_run(path: Path) -> bool:
    return (path / "manifest.json").is_file() and (path / "jobs").is_dir()


def run_contents(path: Path) -> Iterator[Path | Document | Unread]:
    run, objects = Run(path), Objects(path / "objects", durable=False)
    logs = set()
    for key in run.keys():  # noqa: SIM118
        log = run.log_path(key)
        logs.add(log)
        kind, _, rest = key.partition("/")
        if kind == "grade":  # it quotes the hidden cases, and no agent sees it
            continue
        task = rest.partition("/")[0] if kind == "trajectory" else None
        yield decode(shown(log), log.read_bytes(), task)
        try:
            history = run.history(key)
            folders = {
                **getattr(history.checkpoint, "folders", {}),
                **getattr(history.finished, "folders", {}),
            }
            for name, folder in folders.items():
                if name not in _NOT_WORK:
                    yield from _stored_files(objects, folder, f"{shown(log.with_suffix(''))}/{name}", task)
        except InputError as error:
            yield Unread(shown(log), f"its folders cannot be read: {error}")
    for entry in sorted(path.iterdir()):
        if entry.name not in (*_REPEATED, "audits"):  # an audit quotes what it protects
            yield from (found for found in list_files(entry) if found not in logs)


def _stored_files(
    objects: Objects, folder: str, prefix: str, task: str | None
) -> Iterator[Document | Unread]:
    for name, kind, chunks in objects.entries(folder):
        path = f"{prefix}/{shown(name)}"
        if kind in ("file", "program") and ".git" not in name.split("/"):
            if len(chunks) * CHUNK_BYTES > MAX_FILE_BYTES:
                yield too_large(path)
            else:
                yield decode(path, b"".join(map(objects.get, chunks)), task)
