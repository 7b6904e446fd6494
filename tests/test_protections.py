"""Each sentence of the manual's "What it protects", and the tests that show it."""

import ast
import re

import pytest

from net.protocol.links.messages import Purpose
from net.protocol.record import file_format
from net.protocol.record.notes import PhaseTrace, Trace
from net.protocol.wire.keys import password_key
from tests.support.commands import ROOT
from tests.support.false_peers import Eavesdropper, false_table
from tests.support.world import World

# Each key is the start of a sentence, in the order of the manual.
SHOWN_BY = {
    "Nobody can forge": "test_from_a_player test_an_illegal_move_is_refused_with_the_rule",
    "Nobody acts for a seat": "test_from_a_stranger test_a_handover_needs_the_right_notes",
    "Crashes, cuts and splits": "test_no_fork_no_loss_and_every_game_ends",
    "Nothing that a peer sends": """test_an_old_header_starts_no_game_and_harms_no_record
        test_two_cheats_cannot_vote_away_the_end_of_a_game test_false_peers_break_no_promise""",
    "No command shows": """test_a_replay_shows_only_the_conceders_hand
        test_the_review_says_when_it_will_open
        test_a_watcher_of_the_conceders_own_is_shown_no_hand""",
    "Nobody picks the seed": """test_the_seed_depends_on_every_players_share
        test_a_script_is_told_of_a_fixed_seed""",
    "No player or watcher can": "test_a_cheat_foresees_a_rivals_roll_no_better_than_chance",
    "Nobody can choose": """test_a_bad_reveal_is_refused_and_changes_nothing
        test_a_guest_refuses_terms_without_its_dice_chain""",
    "Someone on the network": """test_a_recording_relay_sees_no_name_chat_or_seed
        test_a_relay_with_its_own_certificate_is_refused_at_a_locked_table
        test_a_relay_with_its_own_certificate_is_refused_between_known_seats""",
    "Whoever gives a password": """test_a_password_is_never_dropped_at_a_table_that_asks_for_none
        test_a_person_is_asked_and_may_join_anyway""",
    "Whoever knows a host's key": """test_after_a_drop_only_the_hosts_key_will_do
        test_at_a_rematch_only_the_hosts_key_will_do
        test_a_returning_player_gives_a_stranger_no_name""",
    "A lobby shows a lock": """test_a_lock_that_was_not_opened_is_not_shown
        test_a_lock_that_our_host_sets_later_is_shown""",
    "Without the password": "test_a_stranger_without_the_password_gets_nothing",
    "Locking a table": """test_locking_puts_out_watchers_and_those_who_had_left
        test_changing_the_password_keeps_those_who_are_seated""",
    "The password cannot be guessed": """test_a_false_table_never_receives_a_proof
        test_the_password_is_neither_sent_nor_stored""",
    "Each peer answers one guess": """
        test_password_challenges_are_answered_one_a_second_and_one_a_link
        test_guesses_from_one_address_keep_out_nobody_at_another""",
    "No member can get at": "test_hands_are_secret_and_tables_are_not_on_the_network",
    "Its tables are not": "test_hands_are_secret_and_tables_are_not_on_the_network",
    "A name has one owner": "test_a_name_has_one_owner",
    "A member gets no shell": "test_a_member_gets_no_shell_file_path_or_forwarding",
    "Leaving, deleting": """test_a_claim_after_the_deadline_wins
        test_a_seat_handed_to_a_bot_loses_and_no_deleting_or_removing_changes_a_rating""",
    "**Hands, from": "test_a_watchers_record_gives_away_every_hand",
    "A player who writes code": "test_a_cheat_still_foresees_their_own_roll_and_their_bots",
    "By going absent": "test_a_stand_in_uses_its_keepers_chain",
    "A late move": "test_a_link_that_a_takeover_dropped_is_its_authors_next",
    "A game with `--seed`": """test_a_fixed_seed_gives_the_same_game_under_any_keys
        test_a_cheat_foresees_every_roll_of_a_game_without_dice_chains""",
    "Anyone may watch": "test_watchers_are_named_to_everyone_as_they_come_and_go",
    "Anyone may pose": "test_a_newcomer_cannot_tell_a_false_open_table",
    "Whoever holds a record": "test_a_record_lets_its_holder_guess_offline_and_pose_as_the_table",
    "The `--ssh` gateway": "test_the_tables_password_applies",
    "Anyone can see": """test_a_stranger_is_told_what_a_list_of_tables_shows
        test_an_older_version_and_plain_text_get_only_our_greeting""",
    "A modified host": """test_a_host_cannot_change_the_terms_unseen
        test_a_host_cannot_shop_for_a_seed""",
    "A seated cheat": """test_a_seated_cheat_can_stall_and_claim_a_desync
        test_playing_on_from_an_old_record_stops_the_table_and_the_remedy_works""",
    "One Unix account": "test_the_new_process_takes_the_seat_and_the_old_one_stops",
}


def test_every_sentence_of_the_manual_is_listed():
    page = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
    section = page.partition("## What it protects")[2].partition("\n#")[0]
    bullets = re.findall(r"(?m)^- (.*)", section)
    for bullet, start in zip(bullets, SHOWN_BY, strict=True):
        assert bullet.startswith(start)
        assert ". " not in bullet, "a second sentence needs its own bullet, and its own test"


def test_every_listed_test_exists():
    defined = set()
    for path in (ROOT / "tests").rglob("test_*.py"):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                defined.add(node.name)
    listed = {name for names in SHOWN_BY.values() for name in names.split()}
    assert listed - defined == set()


@pytest.fixture
def world():
    return World()


def test_a_watchers_record_gives_away_every_hand(world):
    host, _ = world.seat(2, first="host")
    watcher = world.arrive("eve", purpose=Purpose.WATCH)
    world.until(lambda: watcher.peer)
    hand = file_format.parse(watcher.disk.data).record.game.view(0).hand
    assert hand
    assert hand == host.peer.record.game.view(0).hand


def test_a_newcomer_cannot_tell_a_false_open_table(world):
    host = world.host()
    liar = world.arrive("liar", Eavesdropper)
    false_table(liar, host.node.stage.plan)
    host.node = None
    guest = world.arrive("annabel")
    world.until(lambda: guest.node.stage.plan)
    assert liar.has_heard("annabel")


def test_a_record_lets_its_holder_guess_offline_and_pose_as_the_table(world):
    host, liar = world.seat(2, password="sesame")
    plan = file_format.parse(liar.disk.data).record.plan
    for guess in ("open", "sesame"):
        opens = password_key(guess, plan.lock.salt).public == plan.lock.public
        assert opens == (guess == "sesame")
    false_table(liar, plan, asks=True)
    host.node = None
    guest = world.arrive("annabel", password="sesame")
    world.until(lambda: guest.node.stage.plan)
    assert guest.node.stage.host_key == liar.key.public


def test_a_stranger_is_told_what_a_list_of_tables_shows(world):
    world.host(password="sesame")
    stranger = world.arrive("eve", Eavesdropper, purpose=Purpose.ASK)
    world.until(lambda: stranger.heard)
    info = stranger.heard[0].info
    assert (info.game, info.host, info.seats, info.taken) == ("k3x9pq", "host", 4, 1)


def test_a_seated_cheat_can_stall_and_claim_a_desync(world):
    cheat, other = world.seat(2, first="host")
    world.wait(30)
    record = other.peer.record
    assert record.length == 0
    assert not other.peer.may_write
    false_trace = Trace(0, record.heads[-1], (PhaseTrace(1, 0, record.state.phase, ()),))
    cheat.act(lambda: cheat.peer.gossip.post(false_trace))
    world.until(lambda: other.peer.desync_detector.desync)
