import os
import socket

import pytest

from engram.errors import InputError
from engram.events import AgentSaid, Checkpoint, JobFinished, dump_event
from engram.files import TooLarge
from engram.store import objects
from engram.store.objects import Objects, hash_folder
from engram.store.run import Run
from engram.store.writer import StaleAttempt, is_being_written, writing


@pytest.fixture
def store(tmp_path):
    return Objects(tmp_path / "objects", durable=False)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "f" / "empty").mkdir(parents=True)
    (tmp_path / "f" / "tool").write_text("#!/bin/sh\n")
    (tmp_path / "f" / "tool").chmod(0o755)
    return tmp_path / "f"


def test_a_folder_comes_back_whole_without_its_sockets_and_pipes(store, folder, tmp_path, monkeypatch):
    (folder / "link").symlink_to("/nowhere")
    (folder / os.fsdecode(b"odd\xff name\n")).write_bytes(os.urandom(600_000))
    before = hash_folder(folder)
    os.mkfifo(folder / "pipe")
    (folder / "__pycache__").mkdir()
    monkeypatch.chdir(folder)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("socket")
        store.restore(store.put_folder(folder), tmp_path / "copy")
    assert hash_folder(tmp_path / "copy") == before
    assert os.access(tmp_path / "copy" / "tool", os.X_OK) and (tmp_path / "copy" / "link").is_symlink()


def test_a_file_of_1_gb_is_left_out_by_name_or_refused_with_the_limit(store, folder):
    with (folder / "huge").open("wb") as file:
        file.truncate(2**30)
    left_out = []
    stored = store.put_folder(folder, leave_out=left_out.append)
    assert left_out == ["huge"] and [entry.name for entry in store.entries(stored)] == ["empty", "tool"]
    with pytest.raises(TooLarge, match="512 MB; see huge"):
        store.put_folder(folder)


def test_a_file_that_grows_costs_what_it_gained(store, folder):
    (folder / "log").write_bytes(os.urandom(10 * objects.CHUNK_BYTES))
    before = store.chunks(store.put_folder(folder))
    with (folder / "log").open("ab") as log:
        log.write(b"more")
    assert len(store.chunks(store.put_folder(folder)) - before) == 1


def test_a_damaged_object_is_named(store, tmp_path):
    hash = store.put(b"content")
    (tmp_path / "objects" / hash[:2] / hash[2:]).write_bytes(b"rot")
    with pytest.raises(InputError, match=f"{hash[2:]} is damaged"):
        store.get(hash)


def say(writer, attempt, *events):
    events = [AgentSaid(text=event) if isinstance(event, str) else event for event in events]
    writer.append("job", attempt, [dump_event(event, attempt) for event in events])


def texts(events):
    return [event.text for event in events if event.type == "agent_said"]


def test_a_retry_that_is_itself_killed_loses_no_finished_work(tmp_path):
    with writing(tmp_path) as writer:
        say(writer, writer.begin("job", "a"), "saved", Checkpoint(folders={}, state=1), "lost")
        say(writer, writer.begin("job", "a"), "lost again")
        with writer.run.log_path("job").open("ab") as log:
            log.write(b'{"type":"checkpoint","fol')
    with writing(tmp_path) as writer:
        writer.replay()
        assert writer.jobs["job"].checkpoint.state == 1
        say(writer, writer.begin("job", "a"), "last", JobFinished())
    history = Run(tmp_path).history("job")
    assert (texts(history.kept), texts(history.lost)) == (["saved", "last"], ["lost", "lost again"])


def test_events_of_a_stale_attempt_are_refused(tmp_path):
    with writing(tmp_path) as writer:
        stale, current = writer.begin("job", "a"), writer.begin("job", "b")
        with pytest.raises(StaleAttempt):
            say(writer, stale, JobFinished())
        say(writer, current, JobFinished())
        with pytest.raises(StaleAttempt):
            say(writer, current, "after the end")
    assert [event.attempt for event in Run(tmp_path).history("job").kept] == [2, 2]


def test_a_run_has_one_writer(tmp_path):
    with writing(tmp_path):
        assert is_being_written(tmp_path)
        with pytest.raises(InputError, match="running now"), writing(tmp_path):
            pass
    assert not is_being_written(tmp_path)
