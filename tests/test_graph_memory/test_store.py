"""The memory file under accidents and mistakes."""

import resource
import shutil
import signal
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest

from flats import Flat, Tour, stored
from graph_memory.store import MemoryFile
from killed_writer import killed_after
from tandem.errors import BadInput
from tandem.pictures import decoded
from tandem_run import memories


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return stored(tmp_path_factory.mktemp("sound") / "memory.db", Flat())


@pytest.fixture
def path(sound, tmp_path):
    return Path(shutil.copy(sound, tmp_path / "mémoire du robot?#%.db"))


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_the_one_file_holds_the_map_rooms_objects_and_pictures(path):
    with MemoryFile(path) as file:
        (boot,) = file.boots
        pictures = [file.picture(row.boot, row.number) for row in boot.objects]
    assert np.array_equal(boot.snapshot.cells, Flat().snapshot().cells)
    assert np.array_equal(boot.snapshot.rooms, Flat().snapshot().rooms)
    assert [row.category for row in boot.objects] == [item.kind for item in Flat().items]
    assert all(abs(decoded(picture).mean() - 200) < 3 for picture in pictures)


def test_a_file_of_format_1_still_opens(tmp_path):
    run_sql(tmp_path / "old.db", Path(__file__).with_name("format-1.sql").read_text("utf-8"))
    (building,) = memories.show(tmp_path / "old.db")["buildings"]
    assert len(building["boots"]) == 2
    assert [(room["type"], room["names"]) for room in building["rooms"]] == [
        ("kitchen", ()),
        ("office", ("robot lab",)),
    ]
    assert len(building["objects"]) == 7  # The second boot found one gone.
    assert "A model noted 'window'" in memories.show(tmp_path / "old.db")["text"]


def scribbled(path):
    content = bytearray(path.read_bytes())
    content[4096:8192] = bytes(range(256)) * 16
    path.write_bytes(content)


def of_another_program(path):
    path.unlink()
    run_sql(path, "CREATE TABLE boots (size); PRAGMA user_version = 1")


@pytest.mark.parametrize("writing", [False, True])
@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda path: path.write_text("milk, eggs"), "not a Tandem memory file"),
        (of_another_program, "not a Tandem memory file"),
        (lambda path: run_sql(path, "PRAGMA user_version = 2"), "has format 2.*upgrade"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (scribbled, "damaged"),
        (lambda path: run_sql(path, "DROP TABLE votes"), "damaged"),
        (lambda path: run_sql(path, "UPDATE rasters SET packed = x'00ff'"), "damaged"),
        (lambda path: run_sql(path, "UPDATE objects SET colours = '[1'"), "damaged"),
        (lambda path: run_sql(path, "UPDATE objects SET x = 1e300"), "damaged"),
    ],
)
def test_a_spoilt_file_is_refused_and_left_untouched(path, spoil, complaint, writing):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(BadInput, match=complaint):
        MemoryFile(path, writing=writing)
    assert path.read_bytes() == before


def test_reading_makes_no_file(tmp_path):
    with pytest.raises(BadInput, match="there is no memory file"):
        MemoryFile(tmp_path / "absent.db")
    assert not list(tmp_path.iterdir())


def test_a_second_writer_is_refused_but_a_reader_is_not(path):
    (alias := path.with_name("alias.db")).symlink_to(path)
    with MemoryFile(path, writing=True) as file:
        with pytest.raises(BadInput, match="being written by another process"):
            MemoryFile(alias, writing=True)
        Tour(Flat(), file).look(Flat().items[0])
        with MemoryFile(alias) as reader:
            assert len(reader.boots) == 2
    MemoryFile(alias, writing=True).close()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_killed_writer_leaves_all_that_it_committed(tmp_path):
    delays_s = np.random.default_rng(0).uniform(0, 0.05, 4)
    assert all(killed_after(tmp_path / "memory.db", delay_s)[1] for delay_s in delays_s)


@contextmanager
def no_room_beyond(size):
    handler, limits = signal.signal(signal.SIGXFSZ, signal.SIG_IGN), resource.getrlimit(_SIZE)
    resource.setrlimit(_SIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(_SIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


_SIZE = resource.RLIMIT_FSIZE


def test_a_full_disk_stops_no_search_and_the_file_catches_up(path, caplog):
    with MemoryFile(path, writing=True) as file:
        tour, kind = Tour(Flat(1), file), Flat(1).items[-1].kind
        with no_room_beyond(path.stat().st_size):
            tour.all_round()
            assert "cannot write the memory file" in tour.memory.trouble
            with MemoryFile(path) as reader:
                assert len(reader.boots[0].objects) == 8
        assert len(tour.memory.query(kind)) == 1
        assert len(caplog.records) == 1
        tour.memory.on_map(tour.flat.snapshot())
        assert tour.memory.trouble is None
        assert [(len(boot.objects), len(boot.votes)) for boot in file.read()] == [(8, 16)] * 2


def test_a_clock_that_is_behind_does_not_reorder_the_boots(path, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 30.0)
    stored(path, Flat(), items=Flat().items[:5])
    with MemoryFile(path) as file:
        assert [len(boot.objects) for boot in file.boots] == [8, 5]


def test_what_could_not_be_read_back_is_not_written(path):
    with MemoryFile(path, writing=True) as file:
        memory = Tour(Flat(), file).memory
        for attributes, at in (("far", (1e30, 0)), ("\ud800", (9, 9)), ("wide", (0, 0))):
            memory.add_node("window", attributes, at)
        assert [note.attributes for note in file.read()[1].notes] == ["wide"]


def test_boots_that_lie_absurdly_far_apart_are_refused_and_can_be_unlinked(tmp_path):
    run_sql(
        path := tmp_path / "far.db", Path(__file__).with_name("format-1.sql").read_text("utf-8")
    )
    run_sql(path, "UPDATE links SET x = 9000, y = 9000")
    with pytest.raises(BadInput, match="would make the map"):
        memories.show(path)
    memories.unlink(path, "923b")
    assert len(memories.show(path)["buildings"]) == 2
