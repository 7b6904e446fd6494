"""The sentences that sum up what has happened since a player's last move."""

from anthill import Attack, Card, Kind
from anthill import events as ev
from anthill.board import parse_square
from anthill.state import Phase
from tui.screen.widgets.game_log import game_rows
from tui.text.changes import Change, RecapStep, build_recap
from tui.text.digest import digest_turn, without_non_events
from tui.text.narration import Log, SecondPersonNarrator, narrate

NAMES = ("ann", "bob")
NARRATOR = SecondPersonNarrator(NAMES, me=0)
D3 = parse_square("d3")
E3 = parse_square("e3")
H8 = parse_square("h8")
PESTICIDES = 3
MILLIPEDE = 10
SPRING = 14


def failed_attack():
    """Return a step in which bob attacks d3 from e3, and the defence kills both attackers."""
    card = Card.of(Kind.FIGHT, 2)
    fight = ev.Fought(1, 0, Attack(E3, D3, card), card, killed=2, lost=2)
    return RecapStep(1, Phase.FIGHT, (Change(D3, 0, 0, -2), Change(E3, 1, None, -2)), (fight,))


def sentence_for(*steps):
    return build_recap(steps, NAMES, reader=0, me=0, with_broods=False).sentence


def test_a_failed_attack_loses_its_ants():
    assert sentence_for(failed_attack()) == "bob hit your d3 and lost every attacker on e3."


def test_a_square_that_was_emptied_and_hatched_on_is_not_left_as_lost():
    hatching = RecapStep(1, Phase.NEST, (Change(E3, None, 1, 3),), ())
    assert sentence_for(failed_attack(), hatching) == (
        "bob hit your d3, lost every attacker on e3 and refilled e3 with new ants."
    )


def test_an_event_that_missed_is_not_blamed():
    events = (
        ev.Rolled(1, MILLIPEDE),
        ev.Struck((H8,)),
        ev.Rolled(1, PESTICIDES),
        ev.Struck((D3,)),
        ev.Killed(0, D3, 2),
    )
    step = RecapStep(1, Phase.EVENT, (Change(D3, 0, None, -2),), events)
    assert sentence_for(step) == "Pesticides cost you d3."


def test_an_event_that_spared_a_stack_is_not_blamed():
    events = (
        ev.Rolled(1, MILLIPEDE),
        ev.Struck((E3,)),
        ev.Spared(1, E3),
        ev.Rolled(1, PESTICIDES),
        ev.Struck((D3,)),
        ev.Killed(0, D3, 2),
    )
    lines = without_non_events([narrate(event, NARRATOR) for event in events])
    assert [line.text for line in digest_turn(1, lines, NARRATOR)] == ["You lost d3 to Pesticides"]


def test_a_small_log_never_shows_a_gain_without_its_event():
    events = (
        ev.TurnBegan(1, 2),
        ev.Rolled(1, SPRING),
        ev.Gained(0, (0, 0, 6)),
        ev.Gained(1, (0, 0, 2)),
    )
    log = Log(tuple(narrate(event, NARRATOR) for event in events), narrator=NARRATOR)
    rows = [row.plain for row in game_rows(log, (), unread=0, width=60, height=2)]
    assert rows == ["You gained 6 Breed tokens from the Spring event", "bob gained 2 Breed"]


def test_food_that_lands_twice_on_a_square_is_added_up():
    line = narrate(ev.FoodFell((H8, D3, E3, H8), 1), NARRATOR)
    assert line.text == "1 Food lands on d3 e3, and 2 on h8"
