"""What changed since a player's last move: the marks, the sentence, the log and the chat."""

import re

import pytest

from anthill import Attack, Card, Kind, Options
from anthill import events as ev
from anthill.board import SQUARES, square_name
from anthill.state import Phase
from net.session import AutoplayConfig, Home, LanConfig, Launcher, TableConfig
from tests.support.controller import game
from tests.support.screen import screen
from tui.screen.widgets.game_log import game_rows
from tui.text.changes import Change, RecapStep, build_recap
from tui.text.digest import last_turns
from tui.text.narration import SecondPersonNarrator, narrate


@pytest.mark.parametrize("names", [("sam",), ("sam", "kim")])
async def test_every_square_that_changed_hands_since_a_seats_last_turn_is_marked(names):
    last_seen = {}
    checked = set()
    async with game(names=names, players=3, extras=Options(rounds=14)) as player:
        while await player.next_prompt():
            view_model = player.view_model
            view = view_model.view
            before = last_seen.get(view.seat)
            if view_model.in_worker_phase and before:
                changed = view_model.log.recap.changed
                for square in SQUARES:
                    if view.owner(square) not in (before.owner(square), view.seat):
                        assert square in changed, square_name(square)
                        checked.add("empty" if before.owner(square) is None else "held")
                    was_taken = view.owner(square) not in (None, view.seat)
                    if before.owner(square) == view.seat and was_taken:
                        assert square_name(square) in view_model.log.recap.sentence
                        assert square in view_model.log.recap.hurt
            player.press("enter")
            if view_model.question and view.turn == view.seat:
                last_seen[view.seat] = player.table.game.views[view.seat]
    assert checked == {"empty", "held"}


@pytest.mark.parametrize("lost", [0, 2])
def test_an_attacker_is_struck_only_if_it_lost_ants_and_only_the_victim_is_hurt(lost):
    fight = ev.Fought(1, 0, Attack(0, 1, Card.of(Kind.FIGHT, 3)), None, 1, lost)
    changes = Change(0, 1, 1, -1 - lost), Change(1, 0, None, -1), Change(1, None, 1, 1)
    steps = [RecapStep(1, Phase.FIGHT, changes, (fight,))]
    victim, third = (build_recap(steps, ["sam", "kim", "lee"], me, me) for me in (0, 2))
    assert victim.changed == ({0, 1} if lost else {1})
    assert victim.hurt == {1}
    assert not third.hurt


async def test_a_whole_round_of_three_rivals_fits_the_smallest_log():
    rounds = 0
    async with game(players=4) as player:
        while await player.next_prompt():
            if player.view_model.in_worker_phase and player.view_model.view.round > 1:
                rows = game_rows(player.view_model.log, (), 0, 36, 7)
                assert len(rows) <= 7
                text = "\n".join(row.plain for row in rows)
                assert "…" not in text
                for turn in last_turns(player.view_model.log, 4)[:-1]:
                    if any(isinstance(line.event, ev.Hatched | ev.Fought) for line in turn):
                        assert player.view_model.names[turn[0].seat] in text
                rounds += 1
            player.press("enter")
        lines = player.view_model.log.lines
    assert rounds > 8
    assert all(line.is_capture_or_death for line in lines if isinstance(line.event, ev.MovedIn))
    attacks = [line.text for line in lines if isinstance(line.event, ev.Attacked)]
    assert attacks
    assert all(re.search(r"with Fight \d+$", text) for text in attacks)


def test_every_line_of_a_spring_has_a_subject():
    narrator = SecondPersonNarrator(["sam", "kim"], me=0)
    narrate(ev.TurnBegan(1, 3), narrator)
    told = [narrate(ev.Gained(seat, (0, 0, 4)), narrator).text for seat in (0, 1)]
    assert told == ["you gain 4 Breed tokens", "kim gains 4 Breed tokens"]


@pytest.mark.usefixtures("no_clocks")
async def test_chat_stays_while_the_game_goes_on_and_its_key_is_always_shown():
    ann = Launcher("ann", Home(), AutoplayConfig("normal"), LanConfig("127.0.0.1", 0))
    host = await ann.host(TableConfig(first="ann", seed=bytes(32), bots=("easy", "easy")))
    try:
        async with screen("join", host.status.network.listening[0]) as seen:
            await seen.see("Waiting for ann to start")
            host.start()
            await seen.see("Round 1 ")
            host.say("mind the slab")
            await seen.play_until("Round 5")
            assert "ann: mind the slab" in seen.text
            assert "c chat" in seen.text
    finally:
        await host.close()


def test_plain_mode_sums_up(anthill):
    line = ("play", "--plain", "--seed", 2, "--rules", "quick", "--bots", "hard", "--pace", 0)
    out = anthill.run(*line, typed="\n" * 20).stdout
    assert re.search(r"Since your last move: .*Formica.* hatched \d", out)
