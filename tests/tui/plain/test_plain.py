import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anthill import Attack, Card, Discard, IllegalActionError, Kind, March, Meld, Offer, Pass
from anthill.actions import Accept, Ask, Defend
from anthill.board import parse_square
from anthill.chance import seed_from
from anthill.game import Game
from anthill.options import Options
from tests.support.positions import decisions
from tui.plain.describe import examples
from tui.plain.parser import EXAMPLES, VERBS, parse

NAMES = ["me", "Sam 2", "Sam"]
F3, D7, B8, X2, X5 = (Card.of(Kind(k), n) for k, n in ((0, 3), (1, 7), (2, 8), (3, 2), (3, 5)))
A1, A2, B1 = map(parse_square, ("a1", "a2", "b1"))


def asked(ask, **changes):
    game = Game(3, Options(march=True), seed_from(3), 0)
    state = game.state
    state.add_ants(1, B1, 4)
    state.colonies[0].hand, state.colonies[0].tokens = [F3, D7, B8, X2, X5], (2, 0, 0)
    state.ask = ask
    for name, value in changes.items():
        setattr(state, name, value)
    return game


@pytest.mark.parametrize(
    ("ask", "typed", "meant"),
    [
        (Ask.WORK, "", Discard()),
        (Ask.WORK, "  DISCARD dig7,  Cookie", Discard((D7, F3))),
        (Ask.WORK, "trade sam 2 dig 7 for Fight 6", Offer(1, (D7,), Kind.FIGHT, 6)),
        (Ask.WORK, "trade gold fight 2 5 for breed", Offer(2, (X2, X5), Kind.BREED)),
        (Ask.WORK, "discard Fight 2, 5 and Workers 7", Discard((X2, X5, D7))),
        (Ask.WORK, "give Gold fight 2", Offer(2, (X2,))),
        (Ask.FIGHT, "attack B1", Attack(A1, B1, X5)),
        (Ask.FIGHT, "attack b1 from a1 with 2", Attack(A1, B1, X2)),
        (Ask.FIGHT, "No", Pass()),
        (Ask.FIGHT, "march a1 a2", March(X2, ((A1, A2),))),
        (Ask.DEFEND, "defend5", Defend(X5)),
        (Ask.CALL, "", Pass()),
        (Ask.CALL, "y", Accept()),
        (Ask.NEST, "meld on a2", Meld((F3, D7, B8), (2, 0, 0), ((A2, 5),))),
        (
            Ask.NEST,
            "meld 3 7 8 tokens 0 0 0 on a2 2, a1",
            Meld((F3, D7, B8), (0,) * 3, ((A1, 1), (A2, 2))),
        ),
    ],
)
def test_typed_moves_forgive_case_and_spacing(ask, typed, meant):
    assert parse(typed, asked(ask).view(0), NAMES) == meant


@pytest.mark.parametrize(
    ("ask", "typed", "word"),
    [
        (Ask.FIGHT, "attack nobody", "nobody"),
        (Ask.FIGHT, "attack b1?", "?"),
        (Ask.FIGHT, "attack b9", "b9"),
        (Ask.FIGHT, "no idea", "idea"),
        (Ask.DEFEND, "defend later", "later"),
        (Ask.CALL, "yes but no", "but no"),
        (Ask.WORK, "ok wait", "wait"),
        (Ask.WORK, "discard dig 7 brede 8", "brede 8"),
        (Ask.WORK, "trade sam dig 7 for fight 5 6", "6"),
        (Ask.NEST, "meld on a2 not b1", "not"),
    ],
)
def test_a_line_that_is_not_understood_whole_does_nothing(ask, typed, word):
    with pytest.raises(IllegalActionError, match=re.escape(f'understand "{word}"')):
        parse(typed, asked(ask).view(0), NAMES)


WORDS = [*VERBS, *" ".join(EXAMPLES.values()).split(), "sam", "0", "11", "9" * 30, "²", "İ"]


@given(st.sampled_from([Ask.WORK, Ask.FIGHT, Ask.NEST]), st.lists(st.sampled_from(WORDS)))
def test_any_line_is_a_move_or_a_sentence(ask, typed):
    game = asked(ask)
    try:
        game.apply(parse(" ".join(typed), game.view(0), NAMES))
    except IllegalActionError as refusal:
        assert str(refusal)[0].isalnum() and game.state.ask is ask


def test_a_whole_game_with_lobby_and_chat(anthill):
    host = anthill.start("host", "--plain", "--port", 0, "--name", "ann", "--pace", 0, typing=True)
    address = host.see("by address").split()[-1]
    joining = ("join", address, "--plain", "--port", 0, "--name", "bob")
    guest = anthill.start(*joining, typing=True)
    host.see("2 of 4 seats")
    guest.type("SAY  Hello there\n")
    host.see("bob: Hello there")
    host.type("bot clever\n Bot EASY\nquick\nfirst BOB\nstart\nboard\nlook a1\n" + "\n" * 200)
    guest.type("\n" * 200)
    assert host.exit_code() == guest.exit_code() == 0
    assert host.see(" wins: ") == guest.see(" wins: ") and "\x1b" not in host.text
    assert "A bot is random, easy" in host.text and "Round 1: bob" in guest.text

    record = guest.see("anthill replay").split()[-1]
    replay = anthill.run("replay", record, "--plain", typed="round\nback\nend\nboard\nquit\n")
    assert "Formica's hand: Forage" in replay.stdout and host.see(" wins: ") in replay.stdout


def test_the_menu_and_the_tutorial_on_a_dumb_terminal(anthill):
    terminal = anthill.terminal(TERM="dumb")
    terminal.see("1. Tutorial")
    terminal.type("TUT\r")
    terminal.see("You are Red")
    terminal.type("\x04")
    assert terminal.exit_code() == 0


def test_at_a_terminal_the_lobby_sets_everything_and_warns_of_a_long_game(anthill):
    host = anthill.terminal("host", "--plain", "--port", 0, "--bots", "easy,easy", size=(200, 60))
    host.see("set lists all")
    host.type("set march on\rset timer 30\rset seat2 hard\rset password\r")
    host.see("just Enter for none")
    host.type("sesame\rset\rstart\r")
    host.see(r"(?s)timer: 30.*march: on.*seat2: hard.*password: set.*3 hours. Type short")
    host.type("short\r")
    host.see("20 rounds, march, grace")
    assert b"sesame" not in host.raw


def test_a_pipe_gets_the_lobby_and_an_empty_line_starts_a_local_game(anthill):
    out = anthill.run("--plain", typed="play\n\nquit\n").stdout
    assert "blitz: " in out
    assert "Type help for the commands" in out


def test_every_example_for_a_person_works_as_typed():
    for game, view in decisions(1):
        for line in examples(view, NAMES).split("; "):
            if not line.startswith(("mute", "odds")):
                game.copy().apply(parse(line, view, NAMES))
