"""Saving and loading, and replacing a file whole or not at all."""

import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import id3
from id3 import Leaf
from id3.codecs.files import _inherit, replacing
from id3.codecs.limits import LIMITS
from tests.codecs.support import Play, capped, each_tree, exactly
from tests.samples import ROOT, WEATHER_TREE

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")
TEXT = id3.to_json(WEATHER_TREE).encode()


@pytest.fixture
def old(tmp_path):
    """The only file of its folder."""
    (tmp_path / "tree.json").write_bytes(b"old")
    return tmp_path / "tree.json"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@each_tree
def test_a_saved_tree_loads(tree, old):
    id3.save(tree, old)
    assert contents(old.parent) == {"tree.json": id3.to_json(tree).encode()}
    assert exactly(id3.load(str(old))) == exactly(tree)


def test_load_takes_a_label_type(old):
    id3.save(Leaf(Play.NO), old)
    assert id3.load(old, label_type=Play).label is Play.NO


def test_a_file_that_an_editor_saved_loads(old):
    old.write_bytes(b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n"))
    assert id3.load(old) == WEATHER_TREE


def test_errors_name_the_users_file(old):
    with pytest.raises(id3.FormatError, match=r"tree\.json: this is not JSON"):
        id3.load(old)
    for path in str(old.parent / "absent" / "tree.json"), str(old.parent / "absent") + os.sep:
        with pytest.raises(FileNotFoundError) as caught:
            id3.save(WEATHER_TREE, path)
        assert caught.value.filename == path
    with pytest.raises((IsADirectoryError, PermissionError)):
        id3.save(WEATHER_TREE, old.parent)
    assert contents(old.parent) == {"tree.json": b"old"}


def test_an_open_file_is_not_a_path(old):
    with old.open() as file, pytest.raises(id3.OptionError, match="expected a file's path"):
        id3.load(file)


def test_the_longest_name_can_be_saved(tmp_path):
    id3.save(WEATHER_TREE, tmp_path / ("n" * 255))
    assert contents(tmp_path) == {"n" * 255: TEXT}


def test_an_interrupted_block_leaves_no_trace(old):
    def interrupted(path):
        with replacing(path) as file:
            file.write(b"new")
            raise KeyboardInterrupt

    for path in old, old.with_name("new.json"):
        with pytest.raises(KeyboardInterrupt):
            interrupted(path)
    assert contents(old.parent) == {"tree.json": b"old"}


def test_an_error_about_another_file_keeps_its_name(old):
    with pytest.raises(FileNotFoundError, match="elsewhere"), replacing(old):
        old.with_name("elsewhere").read_bytes()


def test_the_new_file_is_whole_on_disk_before_the_old_one_goes(old, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda _: synced.extend(contents(old.parent).values()))
    id3.save(WEATHER_TREE, old)
    assert sorted(synced) == [b"old", TEXT]


def test_a_full_disk_leaves_the_old_file(old):
    program = f"""
        import id3
        from tests.samples import WEATHER_TREE
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        try:
            id3.save(WEATHER_TREE, {str(old)!r})
        except OSError as error:
            print(error.strerror)
    """
    assert capped(program) == "File too large\n"
    assert contents(old.parent) == {"tree.json": b"old"}


@posix
def test_a_save_that_is_killed_while_writing_leaves_the_old_file(old):
    program = (
        "import id3, resource, signal, sys; from tests.samples import WEATHER_TREE;"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100));"
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL); id3.save(WEATHER_TREE, sys.argv[1])"
    )
    done = subprocess.run([sys.executable, "-B", "-c", program, old], cwd=ROOT)
    assert done.returncode == -signal.SIGXFSZ
    assert sorted(contents(old.parent).values()) == [b"old", TEXT[:100]]
    assert old.read_bytes() == b"old"


@posix
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o777], ids=oct)
def test_permissions_are_kept_from_the_first_byte(old, mode):
    old.chmod(mode)
    with replacing(old) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == mode
    assert stat.S_IMODE(old.stat().st_mode) == mode


@posix
def test_a_new_file_has_the_usual_permissions(old):
    id3.save(WEATHER_TREE, new := old.with_name("new.json"))
    assert new.stat().st_mode == old.stat().st_mode


@posix
def test_the_owner_is_kept_and_a_read_only_file_respected(old):
    if os.geteuid() == 0:  # only root can give a file away, and no file is read-only to it
        os.chown(old, 1234, 5678)
        id3.save(WEATHER_TREE, old)
        assert (old.stat().st_uid, old.stat().st_gid) == (1234, 5678)
    else:
        old.chmod(0o444)
        with pytest.raises(PermissionError):
            id3.save(WEATHER_TREE, old)
        assert contents(old.parent) == {"tree.json": b"old"}


@posix
def test_a_group_that_cannot_be_kept_does_not_hand_its_rights_to_another(old):
    old.chmod(0o664)
    status = list(old.stat())
    status[stat.ST_GID] = -1  # which chown reads as "no change"
    _inherit(str(old), os.stat_result(status))
    assert stat.S_IMODE(old.stat().st_mode) == 0o604


@posix
@pytest.mark.parametrize("target", ["tree.json", "not-yet.json"])
def test_a_link_is_followed(old, target):
    (link := old.with_name("link")).symlink_to(target)
    id3.save(WEATHER_TREE, link)
    assert link.is_symlink()
    assert old.with_name(target).read_bytes() == TEXT


@posix
def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        id3.save(WEATHER_TREE, pipe)
        assert reader.read() == TEXT
    assert pipe.is_fifo()


@posix
def test_an_open_descriptor_is_written_to_where_it_stands(old):
    with old.open("ab") as log:
        (link := old.with_name("stdout")).symlink_to(f"/dev/fd/{log.fileno()}")
        id3.save(WEATHER_TREE, link)
        log.write(b"after")
    assert old.read_bytes() == b"old" + TEXT + b"after"


def test_a_file_named_by_a_number_is_no_descriptor(old):
    with old.open("ab") as log:
        (numbered := old.with_name(str(log.fileno()))).touch()
        id3.save(WEATHER_TREE, numbered)
    assert contents(old.parent) == {"tree.json": b"old", numbered.name: TEXT}


@posix
def test_a_pipe_is_read_up_to_the_limit_and_no_further(tmp_path, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes", len(TEXT))
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(pipe.write_bytes, TEXT)
        assert id3.load(pipe) == WEATHER_TREE
        writer = pool.submit(pipe.write_bytes, TEXT.ljust(2**23))
        with pytest.raises(id3.FormatError, match=f"at most {len(TEXT):,} bytes"):
            id3.load(pipe)
        assert isinstance(writer.exception(), BrokenPipeError)


def test_loading_and_predicting_import_only_attrs_and_light_modules(old):
    old.write_bytes(TEXT)
    program = f"""
        import sys, attrs, json
        before = set(sys.modules)
        import id3
        id3.predict(id3.load({str(old)!r}), ("sunny", "hot", "high", "TRUE"))
        print(*{{name.lstrip("_").split(".")[0] for name in set(sys.modules) - before}})
    """
    assert set(capped(program).split()) <= {"id3", "importlib", "numbers", "math", "datetime"}
