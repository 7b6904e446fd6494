"""What every later version must keep. Add promises and samples, but never weaken or edit one.

The keys in samples/ were made for these tests, and guard nothing.
"""

import dataclasses
import hashlib
import inspect
import json
import re
import shutil
from pathlib import Path
from typing import get_args

import pytest

import anthill as api
from anthill.interventions import Forfeit
from anthill.options import PRESETS
from net.protocol.wire.address import Address
from net.ssh.server import host_key
from net.ssh.ticket import GuestTicket
from net.storage.home import Home
from net.storage.seat import ListenSettings, SeatFolder, read_played_time, read_record
from tests.support.club import OpenClub
from tests.support.commands import same_game
from tui.settings import Settings, load

SAMPLES = Path(__file__).parent / "samples"
RECORDS = sorted(SAMPLES.glob("*/*.anthill"))


def test_every_preset_has_a_finished_and_an_unfinished_sample():
    records = [read_record(path).record for path in RECORDS]
    kinds = {(record.plan.preset, bool(record.state.winners)) for record in records}
    assert kinds == {(preset, finished) for preset in PRESETS for finished in (False, True)}


def test_the_samples_hold_every_kind_of_action():
    held = {type(action) for path in RECORDS for action in read_record(path).record.actions}
    assert held == {*get_args(api.Action), Forfeit}


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.stem)
def test_a_stored_game_opens_with_the_same_hashes(path):
    saved = read_record(path)
    phases = [f"{end.round} {end.seat} {end.phase} {end.hash.hex()}" for end in saved.record.phases]
    assert phases == path.with_suffix(".hashes").read_text().splitlines()
    assert not saved.torn


@pytest.mark.parametrize("key", sorted(SAMPLES.glob("*/*.key")), ids=lambda path: path.stem)
def test_a_stored_seat_plays_on_to_the_end(anthill, key):
    folder = Home().games / "k3x9pq-00000000"
    folder.mkdir(parents=True)
    shutil.copy(key, folder / "key")
    shutil.copy(key.with_suffix(".anthill"), folder / "k3x9pq.anthill")
    done = anthill.run("resume", "--json", "--autoplay", "normal", "--port", 0)
    assert json.loads(done.stdout.splitlines()[-1])["type"] == "over"


def test_stored_settings_open():
    assert load(SAMPLES / "1/settings.toml") == Settings("Zoë", "light", False, 0.25)


def test_a_stored_copy_keeps_its_terms():
    terms = read_record(SAMPLES / "1/copy-finished.anthill").record.terms
    assert (terms.copy_of, terms.plan.timer, terms.plan.first) == ("k3x9pq", 30, "Zoë")


def test_stored_addresses_open():
    assert SeatFolder(SAMPLES / "1").candidate_addresses() == [
        Address("10.0.0.1", 7345),
        Address("fd00::2", 9),
    ]


def test_a_stored_host_key_keeps_its_fingerprint():
    assert host_key(Home(SAMPLES / "1")).get_fingerprint() == (
        "SHA256:pnjO9FwB0Kps87uePZ0Hki4HApxumBaA6oJWLH+6D+A"
    )


def test_a_guests_seat_is_looked_for_where_it_was_stored():
    keyed = GuestTicket("Ann", "SHA256:x", "", None, None, "g")
    keyless = GuestTicket("Ann", "", "", None, None, "g")
    assert keyed.home().as_posix() == (
        "g/49915e0d7d4b402e3017d010bc1c0e83/key-5a21e8eca45f609c568ec460aa2589ac"
    )
    assert keyless.home("abcd2345").as_posix() == (
        "g/49915e0d7d4b402e3017d010bc1c0e83/code-f90c15e9572d5cf32b803255c5fa0df9"
    )


def test_the_exported_names():
    names = """Accept Action Ask Attack Bot Call Card Concede Defend Discard IllegalActionError Kind
        March Meld Offer Options Pass Result View advise play square_name Game"""
    assert set(api.__all__) == set(names.split())
    for name in api.__all__:
        assert hasattr(api, name), name


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("Accept", "card"),
        ("Attack", "source target card"),
        ("Defend", "card"),
        ("Discard", "cards"),
        ("March", "card steps"),
        ("Meld", "cards tokens places"),
        ("Offer", "rival cards kind level"),
        ("Result", "winners rounds turns"),
        ("Bot", "rng"),
        ("Game", "players options seed first on_phase forks"),
        ("advise", "view"),
        ("play", "bots options seed watch"),
    ],
)
def test_the_signatures(name, parameters):
    assert list(inspect.signature(getattr(api, name)).parameters) == parameters.split()


def test_options_only_gain_fields_at_the_end_which_are_off_by_default():
    released = ["rounds", "march", "long_fights", "grace", "fair_start", "even_yard", "mercy"]
    parameters = inspect.signature(api.Options).parameters
    assert list(parameters)[: len(released)] == released
    assert all(parameter.default in (None, False) for parameter in parameters.values())


def test_what_a_view_offers():
    views = []
    api.play(["easy", "easy"], api.Options(rounds=1), watch=views.append)
    offered = """seat hand tokens excess colonies ants food deck discard rain options round turn ask
        offer offers_left attack cards terrain owner squares population rivals sites front brood
        fighters attacks steps"""
    view = views[0]
    for name in offered.split():
        assert hasattr(view, name), name
    assert view.colonies[0]._asdict().keys() >= {"hand_size", "tokens", "alive"}


def test_the_values_of_ask():
    assert [ask.value for ask in api.Ask][:8] == (
        ["work", "trade", "call", "fight", "defend", "press", "move-in", "nest"]
    )


def test_what_a_card_offers():
    card = api.Card.of(api.Kind.DIG, 7)
    assert (card.kind, card.level, card.title, str(card)) == (api.Kind.DIG, 7, "Workers", "dig 7")


def test_options_is_a_dataclass_that_takes_a_preset():
    assert dataclasses.asdict(api.Options().with_preset("quick", 3))["rounds"] == 20


def test_a_guest_whose_name_version_1_could_not_print_keeps_their_folder(tmp_path):
    then = GuestTicket("a?", "", "", None, None, str(tmp_path))
    now = GuestTicket("a\U0001faff", "", "", None, None, str(tmp_path))
    assert now.name_folder != then.name_folder
    then.name_folder.mkdir()
    assert now.name_folder == then.name_folder


def test_stored_settings_of_format_2_open():
    assert load(SAMPLES / "2/settings.toml") == Settings("Zoë", quick_pass=True)


def test_a_stored_game_keeps_its_take_backs():
    assert read_record(SAMPLES / "2/taken-back.anthill").record.take_backs == 2


def test_how_a_table_was_served_opens():
    settings = SeatFolder(SAMPLES / "2").read_listen_settings()
    assert settings == ListenSettings(1, "10.0.0.1", 7420, 2222)


def test_a_stored_copy_keeps_its_forks():
    forks = read_record(SAMPLES / "2/fair-unfinished.anthill").record.terms.forks
    assert [(fork.after, fork.kept) for fork in forks] == [(20, (1,)), (30, (1,))]


def test_a_stored_end_stays_settled():
    assert read_record(SAMPLES / "2/fair-finished.anthill").settled


@pytest.mark.parametrize(
    ("bots", "preset", "digest"),
    [
        ("random easy", "classic", "7795d1f9103531ce"),
        ("normal hard", "quick", "859ab47c548d454e"),
        ("hard random normal easy", "quick", "ab5cd19cc77f2c2a"),
    ],
)
def test_version_1s_bots_play_its_presets_as_they_did(bots, preset, digest):
    levels = bots.split()
    seen = hashlib.sha256()
    options = api.Options(rounds=12, march=len(levels) > 2, long_fights=len(levels) > 2)
    for seed in range(3):
        api.play(
            levels,
            options.with_preset(preset, len(levels)),
            seed,
            lambda view: seen.update(repr((view.hand, view.ants, view.tokens)).encode()),
        )
    assert seen.hexdigest()[:16] == digest


def test_a_stored_copy_of_a_copy_names_its_originals():
    terms = read_record(SAMPLES / "3/copy-of-a-copy.anthill").record.terms
    assert terms.originals == ["wfuj8q", "waykdx"]


def test_a_stored_date_opens():
    assert read_played_time(str(SAMPLES / "3"), 0) == 1_798_286_400_123_456_789


def test_a_locked_lan_game_of_version_2_plays_on_to_the_end(anthill, tmp_path):
    shutil.copytree(SAMPLES / "2/locked-lan", tmp_path, dirs_exist_ok=True)
    players = [anthill.robot("resume", "--port", 0, home=name) for name in ("ann", "bob")]
    assert same_game(*players)["rounds"] == 3


@pytest.mark.parametrize(
    ("preset", "digest"), [("fair", "52b7b21aa64b9daa"), ("blitz", "dad199b79f624bc7")]
)
def test_the_four_older_bots_play_later_presets_as_they_were_released(preset, digest):
    seen = hashlib.sha256()
    for seed, levels in enumerate(["hard normal", "easy hard random", "normal easy hard random"]):
        api.play(
            levels.split(),
            api.Options().with_preset(preset, len(levels.split())),
            seed,
            lambda view: seen.update(repr((view.hand, view.ants, view.tokens)).encode()),
        )
    assert seen.hexdigest()[:16] == digest


def test_a_stored_club_opens_whole(anthill, needs, tmp_path):
    needs("ssh")
    shutil.copytree(SAMPLES / "3/club", tmp_path / "home/club")
    club = OpenClub(anthill)
    assert club.files.is_password("sésame")
    assert not club.files.is_password("sesame")
    ratings = {name: (row["rating"], row["wins"]) for name, row in club.ladder().items()}
    assert ratings == {"bob": (27.6, 1), "Zoë": (22.4, 0)}
    assert club.files.named("zoë").keys == ("SHA256:wk1uHQ4U3D5engyeKEh9JfIUs5f2/b6C4ZxTk7RUgl0",)
    zoe = club.knock("Zoë", "ez8v-xp6f-5fa3\n", key=None)
    assert "1. Your move against bob" in zoe.hall()
    zoe.say("", "Enter to")


def test_how_a_table_was_served_opens_in_format_2():
    settings = SeatFolder(SAMPLES / "4").read_listen_settings()
    assert settings == ListenSettings(2, "127.0.0.1", 7420, 7422, open_to_all=True)


def test_a_stored_end_that_the_rival_saw_still_shows_every_hand():
    assert list(read_record(SAMPLES / "4/duel-finished.anthill").open_seats) == [0, 1]


def test_a_stored_concession_out_of_turn_ends_its_game():
    record = read_record(SAMPLES / "4/conceded-out-of-turn.anthill").record
    assert record.actions[-1] == Forfeit(0)
    assert record.state.winners == (1,)


def test_a_stored_game_keeps_the_answers_that_its_club_gave():
    record = read_record(SAMPLES / "4/conceded-out-of-turn.anthill").record
    assert len(record.standing_orders) == 1


def test_a_locked_lan_game_with_dice_chains_plays_on_to_the_end(anthill, tmp_path):
    shutil.copytree(SAMPLES / "4/locked-lan", tmp_path, dirs_exist_ok=True)
    players = [anthill.robot("resume", "--port", 0, home=name) for name in ("ann", "bob")]
    assert same_game(*players)["rounds"] == 4


@pytest.mark.parametrize("lost", ["club.sqlite3", "club-snapshot.sqlite3"])
def test_either_of_a_stored_clubs_databases_holds_its_members(anthill, tmp_path, lost):
    shutil.copytree(SAMPLES / "4/club", tmp_path / "home/club", ignore=shutil.ignore_patterns(lost))
    club = OpenClub(anthill)
    ratings = {name: (row["rating"], row["wins"]) for name, row in club.ladder().items()}
    assert ratings == {"bob": (27.6, 1), "Zoë": (22.4, 0), "cy": (None, 0)}
    assert club.files.named("zoë").keys == ("SHA256:Iyai7WpMOcR4DfcoezQfQwRCkalbS5n0+oVIWJWhST4",)


def test_a_stored_club_with_a_database_opens_whole(anthill, needs, tmp_path):
    needs("ssh")
    shutil.copytree(SAMPLES / "4/club", tmp_path / "home/club")
    club = OpenClub(anthill)
    assert club.files.is_password("sésame")
    assert not club.files.has_standing_orders(club.files.named("cy").number)
    bob = club.knock("bob", "ajk6-e8pb-7uvq\n", key=None)
    hall = bob.hall()
    assert re.search("Your move +against Zoë, 7 days left, 1 message", hall)
    assert re.search("cy.*fair, 1 day a move", hall)
    assert "bob beat Zoë" in hall
    bob.say("chat", "cy: good luck, all")
    bob.say("resume cy9ca4", "Enter to")
    bob.see("Zoë: back at six")
