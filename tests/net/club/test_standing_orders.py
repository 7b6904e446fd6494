"""The answers that the club gives for a member who is not at the table."""

import pytest

from anthill.actions import Accept, Ask, Call, Discard, Offer, Pass
from anthill.bots.proposals import propose
from anthill.cards import Kind
from anthill.events import TurnBegan
from net.club import GameState
from net.errors import ProtocolError
from net.session import History


class Turn:
    """A game in which `mover` is at the table, at the start of their turn, and `absent` is not."""

    def __init__(self, club, game):
        self.club = club
        self.game = game
        self.mover = club.awaited(game)
        self.absent = "bob" if self.mover == "ann" else "ann"
        self.peer = club.sit(self.mover, game)
        self.view = self.record.game.view(self.record.state.asked)

    @property
    def record(self):
        return self.peer.record

    def offer(self, kind=None):
        (rival,) = self.view.rivals()
        self.club.move(self.game, Offer(rival, self.view.hand[:1], kind))


@pytest.fixture
def turn(club):
    return Turn(club, club.start_slow("ann", "bob"))


def test_a_gift_is_accepted(turn):
    turn.offer()
    assert turn.record.actions[-1] == Accept()
    assert turn.peer.may_write


@pytest.mark.parametrize("kind", Kind)
def test_a_request_for_a_card_is_declined(turn, kind):
    turn.offer(kind)
    assert turn.record.actions[-1] == Pass()


def test_a_proposal_to_stop_waits_for_the_member(club, turn):
    club.move(turn.game, Call())
    club.wait(1)
    assert club.states(turn.absent) == [GameState.YOUR_MOVE]


def test_a_member_at_the_table_answers_for_themselves(club, turn):
    club.sit(turn.absent, turn.game)
    turn.offer()
    club.wait(1)
    assert club.writer(turn.game) == turn.absent


def test_leaving_the_table_hands_an_open_question_to_the_club(club, turn):
    club.sit(turn.absent, turn.game)
    turn.offer()
    club.stand(turn.absent, turn.game)
    assert club.writer(turn.game) == turn.mover


def test_a_member_can_ask_to_be_waited_for(club, turn):
    club.request(turn.absent, club.referee.set_standing_orders, False)
    club.restart()
    club.sit(turn.mover, turn.game)
    turn.offer()
    club.wait(1)
    assert club.awaited(turn.game) == turn.absent
    assert (club.notifications[-1].member, club.notifications[-1].event) == (turn.absent, "move")


def test_switching_the_orders_back_on_answers_at_once(club, turn):
    club.request(turn.absent, club.referee.set_standing_orders, False)
    turn.offer()
    club.request(turn.absent, club.referee.set_standing_orders, True)
    assert club.awaited(turn.game) == turn.mover


def test_a_member_who_drops_out_of_a_live_game_has_two_minutes_to_come_back(club):
    game = club.start("ann", "bob")
    club.wait(1)
    club.disconnect("bob")
    turn = Turn(club, game)
    turn.offer()
    club.wait(110 / 86_400)
    assert club.awaited(game) == "bob"
    club.wait(20 / 86_400)
    assert club.awaited(game) == "ann"
    assert not club.notifications


def test_the_clubs_answer_does_not_buy_the_mover_more_time(club, turn):
    club.wait(2)
    turn.offer()
    (game,) = club.hall(turn.mover)
    assert game.minutes_left == 24 * 60


def test_the_record_marks_the_clubs_answer_and_no_other_move(club, turn):
    turn.offer()
    history = History.of(club.record(turn.absent, turn.game))
    assert [history.stood_in(action) for action in (0, 1)] == [False, True]


def test_the_clubs_answer_is_not_the_members_last_move(club, turn):
    turn.offer()
    history = History.of(turn.record)
    assert history.events_until_last_move_of(turn.view.rivals()) == 0


def test_a_player_cannot_mark_a_move_of_their_own_turn_as_the_clubs(turn):
    entry = turn.record.sign(turn.peer.node.key, Discard(), is_standing_order=True)
    with pytest.raises(ProtocolError, match="answers no attack or offer"):
        turn.record.add(entry)


def play_by_visits(club, game):
    """Play a game out, one member at a time, and return how many visits that took."""
    visits = 0
    while club.awaited(game):
        club.visit(club.awaited(game), game)
        visits += 1
    return visits


@pytest.mark.parametrize("names", [("ann", "bob"), ("ann", "bob", "cy")])
def test_members_who_never_meet_play_a_rated_game_in_one_visit_a_turn(club, names):
    game = club.start_slow(*names)
    visits = play_by_visits(club, game)
    events = club.record("ann", game).events
    assert visits <= sum(isinstance(event, TurnBegan) for event in events)
    assert [club.ladder()[name].games for name in names] == [1] * len(names)


def test_the_clubs_defence_is_the_proposed_one(club, monkeypatch):
    monkeypatch.setattr("os.urandom", club.rng.randbytes)  # so that the game has attacks
    game = club.start_slow("ann", "bob", "cy")
    play_by_visits(club, game)
    record = club.record("ann", game)
    defences = {
        order.action_index for order in record.standing_orders.values() if order.ask is Ask.DEFEND
    }
    assert defences
    replay = record.new_game()
    for index, action in enumerate(record.actions):
        assert (index in defences) == (replay.state.ask is Ask.DEFEND)
        if index in defences:
            assert action == propose(replay.view(replay.asked))
        replay.advance(action)
