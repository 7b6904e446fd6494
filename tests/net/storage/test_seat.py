"""A seat's folder: its record, its key, and who may write to them."""

import shutil
import stat

import pytest

from net import limits
from net.errors import BadFileError, SeatTakenError, TableError
from net.protocol.record import file_format
from net.protocol.record.file_format import Opening, Written
from net.protocol.wire.keys import Signed
from net.storage import files
from net.storage.home import Home
from net.storage.seat import SeatFolder, read_record
from tests.support.world import GAME, World


@pytest.fixture(scope="module")
def played():
    """The host of a finished game of two."""
    world = World()
    host, _ = world.seat(2)
    world.until(lambda: host.peer.record.state.winners, play=1)
    return host


@pytest.fixture
def folder(played):
    """That host's folder, with the first five entries saved."""
    record = played.peer.record
    folder = Home().new_seat(GAME, played.key)
    folder.append([Opening(record.header, played.key.public), *map(Written, record.entries[:5])])
    return folder


def test_a_tail_torn_anywhere_opens_at_its_last_whole_entry(played):
    record = played.peer.record
    first, second = map(Written, record.entries[:2])
    data = file_format.frames([Opening(record.header, played.key.public), first, second])
    for lost in range(1, len(file_format.frames([second]))):
        cut_short = data[:-lost]
        zero_filled = cut_short + bytes(lost)
        for torn in {cut_short, zero_filled} - {data}:  # the lost bytes may have been zeros
            saved = file_format.parse(torn)
            assert saved.record.length == 1
            assert saved.torn


def test_writing_goes_on_after_a_torn_tail(folder, played):
    folder.record.write_bytes(folder.record.read_bytes() + b"\0\0\0\xff" * 2)
    assert folder.take().torn
    folder.append([Written(played.peer.record.entries[5])])
    saved = read_record(folder.record)
    assert saved.record.length == 6
    assert not saved.torn


def test_any_byte_altered_in_the_middle_is_refused_with_its_place(folder):
    data = folder.record.read_bytes()
    for place in range(len(file_format.PREAMBLE), len(data) - 300, 7):
        altered = data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]
        with pytest.raises(BadFileError, match=r"altered at byte \d+"):
            file_format.parse(altered)


def parse_entries(record, entries):
    return file_format.parse(
        file_format.frames([Opening(record.header, b""), *map(Written, entries)])
    )


def test_a_forged_entry_with_a_good_checksum_is_refused_with_its_place(played):
    entries = list(played.peer.record.entries)
    entries[2] = Signed(entries[2].body, bytes(64))
    with pytest.raises(BadFileError, match="altered at entry 3"):
        parse_entries(played.peer.record, entries)


def test_a_missing_entry_is_refused_with_its_place(played):
    entries = list(played.peer.record.entries)
    del entries[2]
    with pytest.raises(BadFileError, match="fails at entry 3"):
        parse_entries(played.peer.record, entries)


def test_an_altered_record_is_never_overwritten(folder):
    data = bytearray(folder.record.read_bytes())
    data[-400] ^= 1
    folder.record.write_bytes(data)
    with pytest.raises(TableError, match="altered"):
        SeatFolder(folder.path).take()
    assert folder.record.read_bytes() == data


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "not a saved Anthill game"),
        (b"\x89PNG" * 9, "not a saved Anthill game"),
        (b"ANTHILL\n\0\5", "format 5, from a newer version"),
        (file_format.PREAMBLE, "no header"),
    ],
)
def test_a_file_that_is_no_usable_record_says_why(tmp_path, data, reason):
    (tmp_path / "x").write_bytes(data)
    with pytest.raises(TableError, match=reason):
        read_record(tmp_path / "x")


def test_a_huge_file_is_not_even_read(tmp_path):
    with (tmp_path / "x").open("wb") as file:
        file.truncate(limits.MAX_RECORD_BYTES + 1)
    with pytest.raises(TableError, match="over the limit"):
        read_record(tmp_path / "x")


def test_a_lingering_process_cannot_write_beside_its_successor(folder, played):
    SeatFolder(folder.path).take()
    before = folder.record.read_bytes()
    with pytest.raises(SeatTakenError):
        folder.heartbeat()
    with pytest.raises(SeatTakenError):
        folder.append([Written(played.peer.record.entries[5])])
    assert folder.record.read_bytes() == before


def test_every_file_and_folder_is_private(folder):
    for path in (Home().data, *Home().data.rglob("*")):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path


def test_the_key_is_saved_but_not_in_the_record(folder, played):
    secret = played.key.secret
    data = folder.record.read_bytes()
    assert folder.key().secret == secret
    assert secret not in data
    assert secret.hex().encode() not in data


def test_each_write_is_synced(folder, played, monkeypatch):
    synced = []
    monkeypatch.setattr("os.fsync", lambda _: synced.append(read_record(folder.record)))
    folder.append([Written(played.peer.record.entries[5])])
    assert [saved.record.length for saved in synced] == [6]


def test_a_damaged_key_says_so(folder):
    (folder.path / "key").write_bytes(b"\xff")
    with pytest.raises(TableError, match="damaged"):
        folder.key()


def test_an_unusable_home_is_reported_at_once(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(TableError, match="Cannot save games in"):
        Home(tmp_path / "file" / "home").check_writable()


def test_a_seat_is_not_taken_in_the_middle_of_a_write(folder, monkeypatch):
    monkeypatch.setattr(files, "MAX_LOCK_WAIT_SECONDS", 0.05)
    with files.file_lock(folder.path / "lock"), pytest.raises(TableError, match="holds its lock"):
        SeatFolder(folder.path).take()
    assert SeatFolder(folder.path).take().record.length == 5


@pytest.mark.parametrize("noticed_by", ["a move", "the clock"])
@pytest.mark.parametrize("harm", ["an older copy", "an older folder", "no folder"])
def test_a_running_game_writes_its_files_again(folder, played, tmp_path, harm, noticed_by):
    entries = played.peer.record.entries
    backup = shutil.copytree(folder.path, tmp_path / "backup")
    folder.take()
    folder.append([Written(entries[5])])
    if harm == "an older copy":
        shutil.copy(backup / folder.record.name, folder.record)
    else:
        shutil.rmtree(Home().data)
    if harm == "an older folder":
        shutil.copytree(backup, folder.path)
    if noticed_by == "the clock":
        folder.heartbeat()
        assert read_record(folder.record).record.length == 6
    folder.append([Written(entries[6])])
    again = SeatFolder(folder.path)
    assert again.take().record.entries == entries[:7]
    assert again.key().secret == played.key.secret


def test_a_format_1_record_is_upgraded_only_when_it_gains_something(folder, played):
    old = b"ANTHILL\n\0\1" + folder.record.read_bytes()[10:]
    folder.record.write_bytes(old)
    folder.take()
    folder.heartbeat()
    assert folder.record.read_bytes() == old
    folder.append([Written(played.peer.record.entries[5])])
    assert folder.record.read_bytes().startswith(b"ANTHILL\n\0\4" + old[10:])
