"""Dice chains: nobody foresees a rival's roll, and nobody chooses their own."""

import hmac
from dataclasses import replace
from hashlib import sha256

import pytest

from anthill import Discard, Offer, Options, Pass
from anthill.chance import Chance
from anthill.hashing import state_hash
from anthill.timeline import Timeline
from net.errors import ProtocolError
from net.protocol.links.link import frame
from net.protocol.links.messages import Commit, Entries
from net.protocol.lobby.guest import GuestLobby
from net.protocol.lobby.host import HostLobby
from net.protocol.lockstep import absence
from net.protocol.lockstep.desync import trace_of
from net.protocol.record import file_format
from net.protocol.record.dice import CHAIN_LINKS, Reveal, SecretChains
from net.protocol.record.entry import SignedEntry
from net.protocol.record.undo import TakeBack
from net.protocol.wire import codec
from net.protocol.wire.keys import Key
from net.session.history import History
from net.storage.seat import read_record
from tests.support.commands import ROOT
from tests.support.dice import KeyedGame, first_rolls, foresee
from tests.support.playing import peaceful
from tests.support.world import World

GAMES = 40
WATCHER = Key(b"w" * 32)


def right_guesses(turns_ahead, is_watcher=False, **table):
    """Count the games in which seat 0, or a watcher, foresees a roll as round 2 begins."""
    right = 0
    for number in range(GAMES):
        game = KeyedGame(rng_seed=number, **table)
        game.play_until(2)
        cheat = WATCHER if is_watcher else game.keys[0]
        guess = foresee(game.file_of(cheat), cheat, turns_ahead)
        known = len(game.record.events)
        while len(first_rolls(game.record.events[known:])) <= turns_ahead:
            game.move()
        right += guess == first_rolls(game.record.events[known:])[turns_ahead][1]
    return right


def reveals_by(record, player):
    entries = [SignedEntry.open(signed).entry for signed in record.entries]
    return [entry.reveal for entry in entries if entry.author == player and entry.reveal]


def play_alone(record, key, moves):
    for _ in range(moves):
        record.add(record.sign(key, peaceful(record.game.view(record.state.asked))))


# ---- The cheat


@pytest.mark.parametrize("is_watcher", [False, True])
def test_a_cheat_foresees_every_roll_of_a_game_without_dice_chains(is_watcher):
    assert right_guesses(2, is_watcher, players=3, dice_chains=False) == GAMES


@pytest.mark.parametrize(
    ("players", "turns_ahead", "is_watcher"),
    [(3, 2, False), (3, 2, True), (2, 1, False), (2, 2, False), (2, 0, True)],
)
def test_a_cheat_foresees_a_rivals_roll_no_better_than_chance(players, turns_ahead, is_watcher):
    # Blind guesses at a d20 get 2 right on average, and over 7 about once in 1,400 tries.
    assert right_guesses(turns_ahead, is_watcher, players=players) <= 7


def test_a_cheat_still_foresees_their_own_roll_and_their_bots():
    game = KeyedGame(bots=2)
    game.play_until(2, seat=2)
    guesses = [foresee(game.file_of(game.keys[0]), game.keys[0], ahead) for ahead in range(3)]
    known = len(game.record.events)
    game.play_until(3, seat=1)
    assert first_rolls(game.record.events[known:]) == list(zip((2, 3, 0), guesses, strict=True))


# ---- The bytes


def test_a_chain_is_as_the_manual_specifies():
    key = Key(b"k" * 32)
    share = b"s" * 32
    values = [hmac.digest(key.secret, b"dice chain" + share + b"\0" * 7 + b"\1", "sha256")]
    for _ in range(128):
        values.append(sha256(b"link" + key.public + values[-1]).digest())
    chains = SecretChains(key, share)
    assert chains.reveal(0).next_end == values.pop()
    assert [chains.reveal(number).link for number in range(128, 256)] == values[::-1]


def test_a_link_is_mixed_in_as_the_manual_specifies():
    game = KeyedGame()
    link = game.chains_of(0).reveal(0).link
    game.move()
    seed = sha256(b"turn" + game.record.digest + link).digest()
    assert game.record.state.chance.seed == seed
    assert first_rolls(game.record.events) == [(0, Chance(seed).roll(20))]


# ---- Guards

BAD_REVEALS = {
    "made up": (lambda game: Reveal(bytes(32)), "wrong link"),
    "reused": (lambda game: game.chains_of(0).reveal(1), "wrong link"),
    "skipped": (lambda game: game.chains_of(0).reveal(3), "wrong link"),
    "a rival's": (lambda game: game.chains_of(1).reveal(2), "wrong link"),
    "missing": (lambda game: None, "lacks the next link"),
    "with a new chain": (
        lambda game: replace(game.chains_of(0).reveal(2), next_end=bytes(32)),
        "brings the next chain",
    ),
}


@pytest.mark.parametrize("fault", BAD_REVEALS)
def test_a_bad_reveal_is_refused_and_changes_nothing(fault):
    make_reveal, reason = BAD_REVEALS[fault]
    game = KeyedGame()
    game.play_until(3)
    with pytest.raises(ProtocolError, match=reason):
        game.record.add(game.entry_with(make_reveal(game)))
    game.play_until(4)
    honest = KeyedGame()
    honest.play_until(4)
    assert game.record.heads == honest.record.heads


def test_a_first_link_must_bring_the_next_chain():
    game = KeyedGame()
    with pytest.raises(ProtocolError, match="brings the next chain"):
        game.record.add(game.entry_with(Reveal(game.chains_of(0).reveal(0).link)))


def test_a_link_is_refused_on_any_move_but_a_discard():
    game = KeyedGame()
    offer = Offer(1, (game.record.state.colonies[0].hand[0],))
    with pytest.raises(ProtocolError, match="none is due"):
        game.record.add(game.entry_with(game.chains_of(0).reveal(0), offer))


@pytest.mark.parametrize("table", [{"dice_chains": False}, {"seed": bytes(32)}])
def test_a_link_is_refused_in_a_game_without_dice_chains(table):
    game = KeyedGame(**table)
    with pytest.raises(ProtocolError, match="none is due"):
        game.record.add(game.entry_with(game.chains_of(0).reveal(0)))


@pytest.mark.parametrize("moves_before", [0, 1])
def test_an_illegal_discard_spends_no_link_and_replaces_none(moves_before):
    game = KeyedGame()
    for _ in range(moves_before):
        game.move()
    record = game.record
    links = dict(record.links)
    with pytest.raises(ProtocolError, match="illegal"):
        record.add(record.sign(game.writer, Discard(tuple(record.state.colonies[0].hand))))
    assert record.links == links
    game.play_until(3)
    assert reveals_by(record, 0) == [game.chains_of(0).reveal(number) for number in range(2)]


@pytest.mark.parametrize("fields", [(b"short", b""), (bytes(32), b"short")])
def test_a_link_of_the_wrong_size_is_malformed(fields):
    with pytest.raises(ProtocolError, match="32 bytes"):
        codec.unpack(codec.pack(fields, tuple[bytes, bytes]), Reveal)


def test_a_commit_with_a_chain_end_of_the_wrong_size_is_malformed():
    with pytest.raises(ProtocolError, match="32 bytes"):
        codec.unpack(codec.pack((1, bytes(32), b""), tuple[int, bytes, bytes]), Commit)


def test_terms_hold_one_chain_end_for_each_player():
    terms = KeyedGame().record.terms
    with pytest.raises(ValueError, match="one dice chain"):
        replace(terms, chain_ends=terms.chain_ends[:1])


def test_terms_with_a_fixed_seed_hold_no_chain_ends():
    terms = KeyedGame().record.terms
    with pytest.raises(ValueError, match="no dice chains"):
        replace(terms, plan=replace(terms.plan, seed=bytes(32)))


def test_a_peer_hangs_up_on_a_wrong_link():
    world = World()
    host, guest = world.seat(2, first="host")
    record = host.peer.record
    entry = replace(record.sign(host.key, Discard()).entry, reveal=Reveal(bytes(32), bytes(32)))
    signed = host.key.sign(codec.pack(entry), b"entry" + record.digest)
    link = world.link(guest, host)
    guest.receive(link, frame(Entries((signed,))))
    assert "wrong link" in link.ending.reason
    assert guest.peer.record.length == 0


@pytest.mark.parametrize("chain_ends", [(), (bytes(32), bytes(32))])
def test_a_guest_refuses_terms_without_its_dice_chain(chain_ends):
    world = World()
    host = world.host()
    guest = world.arrive("sam")
    world.until(lambda: guest.node.stage.plan)
    lobby = host.node.stage
    honest_terms = lobby._make_terms
    lobby._make_terms = lambda keys: replace(honest_terms(keys), chain_ends=chain_ends)
    link = world.link(guest, host)
    host.act(lobby.start)
    world.until(lambda: link.ending)
    assert "leave out our dice chain" in link.ending.reason


# ---- Whose chain, and which


def test_a_long_game_goes_on_to_each_players_next_chain():
    game = KeyedGame(bots=1)
    game.play_until(CHAIN_LINKS + 3)
    reopened = file_format.parse(game.file_of(game.keys[1])).record
    assert reopened.state_digests == game.record.state_digests
    announced = [reveal.next_end for reveal in reveals_by(reopened, 1) if reveal.next_end]
    assert announced == [game.chains_of(1).end(1), game.chains_of(1).end(2)]


def test_a_new_chain_must_be_the_one_that_was_announced():
    game = KeyedGame()
    game.play_until(CHAIN_LINKS + 1)
    other = SecretChains(game.keys[0], b"another share")
    with pytest.raises(ProtocolError, match="wrong link"):
        game.record.add(game.entry_with(other.reveal(CHAIN_LINKS)))


@pytest.fixture
def taken_over():
    """A table of three whose host made a first move that nobody got, and was voted absent."""
    world = World()
    host, one, two = world.seat(3, first="host", options=Options(rounds=8, grace=True))
    host.side = 1
    host.act(lambda: host.peer.play(Discard()))
    for voter in (one, two):
        world.until(lambda voter=voter: absence.may_vote(voter.peer))
        voter.vote()
    world.until(lambda: one.peer.record.takeovers)
    return world


def test_a_stand_in_uses_its_keepers_chain(taken_over):
    keeper = taken_over.machines[1]
    taken_over.until(lambda: keeper.peer.record.links, play=1)
    record = keeper.peer.record
    chains = SecretChains(keeper.key, record.header.pledges[1].share)
    assert record.links[1, 0] == chains.reveal(0).link


def test_a_link_that_a_takeover_dropped_is_its_authors_next(taken_over):
    host, one, _ = taken_over.machines
    (dropped,) = reveals_by(host.peer.record, 0)
    host.side = 0
    taken_over.until(lambda: host.peer.record.takeovers and not host.peer.keepers.absent)
    taken_over.until(lambda: reveals_by(one.peer.record, 0), play=1)
    assert reveals_by(one.peer.record, 0)[0] == dropped


def test_a_rematch_has_new_chains_even_under_the_same_keys_and_id():
    world = World()
    host, guest = world.seat(2)
    first = host.peer.record.terms
    host.disks.clear()
    guest.disks.clear()
    host.boot(lambda node: HostLobby(node, first.plan, 2))
    guest.boot(lambda node: GuestLobby(node, first.plan.game, known_host=host.key.public))
    world.until(lambda: not host.node.stage.absent)
    host.act(host.node.stage.start)
    world.until(lambda: guest.peer)
    second = guest.peer.record.terms
    assert second.keys == first.keys
    assert len({*first.chain_ends, *second.chain_ends}) == 4


def test_a_fixed_seed_gives_the_same_game_under_any_keys():
    games = []
    for _ in range(2):
        world = World()
        machines = world.seat(2, seed=bytes(32))
        record = machines[0].peer.record
        while not record.state.winners:
            play_alone(record, machines[record.state.asked].key, 1)
        games.append(record.state_digests)
    assert games[0] == games[1]


def test_a_game_against_bots_has_no_dice_chains():
    (host,) = World().seat(1, bots=1)
    assert host.peer.record.terms.chain_ends == ()


def test_a_network_game_of_record_format_3_finishes_under_its_old_dice():
    folders = sorted((ROOT / "tests/samples/3/club/homes").glob("*/games/d6rcsc-*"))
    keys = [Key(bytes.fromhex((folder / "key").read_text().split()[1])) for folder in folders]
    by_public = {key.public: key for key in keys}
    record = read_record(folders[0] / "d6rcsc.anthill").record
    while not record.state.winners:
        writer = record.keepers.keeper(record.state.asked)
        play_alone(record, by_public[record.terms.keys[writer]], 1)
    assert record.state.chance.seed == record.digest


# ---- Replays, reviews and copies


@pytest.fixture
def played():
    game = KeyedGame()
    game.play_until(12)
    return game


def test_a_timeline_reaches_the_records_own_state(played):
    history = History.of(played.record)
    timeline = Timeline(history.new_game(), history.actions)
    final = timeline.game_at(history.action_count)
    assert state_hash(final.state) == state_hash(played.record.state)


def test_a_desync_trace_holds_the_seed_as_it_stands(played):
    record = played.record
    chance = record.state.chance
    fields = dict(trace_of(record, record.length).steps[-1].fields)
    assert fields["chance"] == sha256(chance.seed + chance.position.to_bytes(8)).digest()[:8]


def test_a_what_if_with_more_moves_gets_the_turns_real_dice(played):
    trial = played.record.new_game().copy()
    trial.apply(Offer(1, (trial.state.colonies[0].hand[0],)))
    trial.apply(Pass())
    events = trial.apply(Discard())
    assert events == played.record.new_game().advance(Discard())
    assert trial.state.chance.seed != played.record.seed


def test_a_copy_repeats_its_original_up_to_the_fork(played):
    copy = History.of(played.record).fork_record(20, [0], played.keys[0])
    assert copy.state_digests[:20] == played.record.state_digests[:20]


def test_a_copy_holds_no_link_from_after_its_fork(played):
    copy = History.of(played.record).fork_record(20, [0], played.keys[0])
    play_alone(copy, played.keys[0], 10)
    assert copy.links == played.record.replayed(20).links


def test_a_copy_refuses_a_link_after_its_fork(played):
    copy = History.of(played.record).fork_record(0, [0], played.keys[0])
    with pytest.raises(ProtocolError, match="none is due"):
        copy.add(copy.sign(played.keys[0], Discard(), inherited_link=bytes(32)))


def test_a_take_back_in_a_copy_returns_to_the_fork(played):
    key = played.keys[0]
    copy = History.of(played.record).fork_record(20, [0], key)
    at_fork = state_hash(copy.state)
    play_alone(copy, key, 5)
    copy.add(copy.sign(key, TakeBack(20)))
    assert state_hash(copy.state) == at_fork


def test_a_copy_of_a_copy_repeats_its_parent_when_it_is_reopened(played):
    key = played.keys[0]
    parent = History.of(played.record).fork_record(20, [0], key)
    play_alone(parent, key, 10)
    copy = History.of(parent).fork_record(28, [0], key)
    assert copy.replayed(28).state_digests[:28] == parent.state_digests[:28]
