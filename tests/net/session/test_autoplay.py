"""Bots, stand-ins and the move timer, at running tables."""

import asyncio
from dataclasses import replace

from anthill.actions import Call, Concede, Pass
from anthill.bots import LEVELS, Bot
from anthill.bots.proposals import propose
from anthill.chance import seed_from
from net.session import TableConfig
from tests.support.friends import (
    MAX_WAIT_SECONDS,
    SHORT_GAME,
    start_game,
    until_over,
)


async def test_patience_brings_a_stand_in(player):
    bob = player("bob", level="easy", patience=0)
    cy = player("cy", level="easy", patience=0)
    host, *guests = await start_game(player("ann"), bob, cy)
    await host.close()
    await until_over(*guests)
    assert guests[0].runtime.peer.record.takeovers


async def test_the_timer_takes_the_preselected_choice(player):
    class PressesEnter(Bot):
        def choose(self, view):
            return propose(view)

    config = TableConfig(extras=SHORT_GAME, seed=seed_from(1))
    timed = await player("ann").play(replace(config, timer=0.01))
    pressed = await player("ann", level="enter", bots={"enter": PressesEnter, **LEVELS}).play(
        config
    )
    await until_over(timed)
    await until_over(pressed)
    assert timed.game.history.actions == pressed.game.history.actions


async def test_the_timer_never_agrees_to_call_the_game(player):
    config = TableConfig(extras=SHORT_GAME, first="ann", timer=0.01)
    table = await player("ann").play(config, names=["ann", "bob"])
    table.play(Call())
    await until_over(table)
    assert table.game.history.actions[:2] == [Call(), Pass()]


async def test_a_bots_name_from_a_peer_is_never_imported(player, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "trap.py").write_text("open(__file__ + '.sprung', 'w')")
    host, guest = await start_game(player("ann"), player("bob", level="easy"), bots=("trap:Bot",))
    host.hand_to_bot()
    await until_over(guest)
    assert not (tmp_path / "trap.py.sprung").exists()


async def test_a_thinking_bot_does_not_hold_up_the_loop(player):
    loop = asyncio.get_running_loop()
    thinking = asyncio.Event()
    may_answer = asyncio.Event()

    class Slow(Bot):
        def choose(self, view):
            loop.call_soon_threadsafe(thinking.set)
            asyncio.run_coroutine_threadsafe(may_answer.wait(), loop).result(MAX_WAIT_SECONDS)
            return Concede()

    table = await player("ann", level="slow", bots={"slow": Slow}).play(TableConfig(first="ann"))
    await thinking.wait()
    may_answer.set()
    await until_over(table)
