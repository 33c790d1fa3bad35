"""Starting either works or says why in one line; stopping is clean."""

import os
import signal
import socket
import sqlite3
import struct
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pytest
import uvicorn.loops.auto

from sockcheck.game.rules.errors import StorageError
from sockcheck.service.games.store import FILE_NAME, Store
from tests.processes import sockcheck
from tests.service.running import messages, running, serving

NOBODY = 65534


def serve(data_dir, *flags):
    return sockcheck(*serving(data_dir, *flags))


def refusal(done):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def run_sql(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute(statement)


def test_a_port_in_use_gets_one_line_and_nothing_is_touched(service, tmp_path):
    line = refusal(serve(tmp_path / "new", "--port", str(service.port)))
    assert f"Port {service.port} is in use" in line
    assert contents(tmp_path) == {}


def test_a_missing_video_gets_one_line_and_nothing_is_touched(tmp_path):
    assert "gone.mp4" in refusal(serve(tmp_path / "new", "--camera", str(tmp_path / "gone.mp4")))
    assert contents(tmp_path) == {}


def test_a_mistyped_file_of_known_socks_gets_one_line_and_nothing_is_touched(tmp_path):
    assert "no file" in refusal(serve(tmp_path / "new", "--known", str(tmp_path / "typo.json")))
    assert contents(tmp_path) == {}


def forbid_the_systems_loop():
    uvicorn.loops.auto.auto_loop_factory = "not to be used"


def test_the_service_does_not_take_the_systems_own_event_loop_and_outlasts_reset_connections(tmp_path):
    # The loop that uvicorn would choose on Windows stops listening when a new connection is reset.
    with running(tmp_path, prepare=forbid_the_systems_loop) as service:
        for _ in range(20):
            with socket.create_connection(("127.0.0.1", service.port)) as connection:
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        assert service.http.get("/games").status_code == 200
        assert service.interrupt() == (0, "")


def test_a_damaged_database_gets_one_line_and_is_left_untouched(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(b"not a database" * 500)
    before = contents(tmp_path)
    assert f"{tmp_path / FILE_NAME} is damaged" in refusal(serve(tmp_path))
    assert contents(tmp_path) == before


def cut_short(file):
    file.write_bytes(file.read_bytes()[:10_000])


def overwrite_a_page(file):
    data = file.read_bytes()
    file.write_bytes(data[:8192] + b"\xa5" * 4096 + data[12288:])


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (cut_short, "is damaged"),
        (overwrite_a_page, "is damaged"),
        (lambda file: run_sql(file, "DROP TABLE events"), "is damaged"),
        (lambda file: run_sql(file, "PRAGMA user_version = 2"), "newer sockcheck"),
        (lambda file: run_sql(file, "PRAGMA application_id = 0"), "not a sockcheck database"),
    ],
)
def test_no_unusable_database_is_changed(tmp_path, harm, cause):
    Store(tmp_path).close()
    harm(tmp_path / FILE_NAME)
    before = contents(tmp_path)
    with pytest.raises(StorageError, match=cause):
        Store(tmp_path)
    assert contents(tmp_path) == before


def test_a_data_folder_that_is_a_file_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="cannot be made"):
        Store(tmp_path / "file")


def open_the_store_as_nobody():
    """Permissions do not bind root, so it gives up its rights just before the store is opened."""

    def as_nobody(*arguments, opened=Store.__init__):
        os.getuid() or os.setuid(NOBODY)
        opened(*arguments)

    Store.__init__ = as_nobody


@pytest.mark.skipif(os.name != "posix", reason="needs Unix permissions")
@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o777, 0o444), (0o555, 0o666)])
def test_an_unwritable_database_gets_one_line_and_is_left_untouched(folder_mode, file_mode):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        Store(folder).close()
        (folder / FILE_NAME).chmod(file_mode)
        folder.chmod(folder_mode)
        before = contents(folder)
        done = sockcheck(*serving(folder), prepare=open_the_store_as_nobody)
        assert "cannot be saved" in refusal(done)
        assert contents(folder) == before


def test_ctrl_c_ends_open_streams_and_stalled_uploads_cleanly(tmp_path):
    with running(tmp_path) as service, socket.create_connection(("127.0.0.1", service.port)) as stalled:
        stalled.sendall(b"POST /verify HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000\r\n\r\nhalf")
        with service.http.stream("GET", f"{service.new_game()}/events") as reply:
            stream = messages(reply)
            next(stream)
            # Had the server waited for either, it would have logged that it ran out of patience.
            assert service.interrupt() == (0, "")
            assert list(stream) == []
        assert stalled.recv(100).startswith(b"HTTP/1.1 503")


def test_a_second_ctrl_c_prints_no_traceback_and_loses_no_game(tmp_path):
    with running(tmp_path) as service:
        path = service.new_game()
        service.process.send_signal(signal.SIGINT)
        time.sleep(0.05)
        assert service.interrupt() in ((0, ""), (-signal.SIGINT, ""))
    with running(tmp_path) as service:
        assert service.http.get(path).status_code == 200
