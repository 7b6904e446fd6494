"""The menu and all that it leads to, driven by Textual's pilot."""

import json
from dataclasses import replace

import pytest

from anthill import Concede, Options
from net.lan.browser import Browser, Listing
from net.protocol.links.messages import TableInfo
from net.protocol.wire.address import Address
from net.storage.home import Home
from tests.support.screen import screen

pytestmark = pytest.mark.usefixtures("no_clocks")


async def test_settings_are_checked_applied_and_saved():
    async with screen() as seen:
        await seen.see("Tutorial")
        await seen.matches("title-80x24-dark")
        await seen.pick("Settings")
        await seen.see("‹ terminal ›")
        await seen.press("left", "down", "down", *"x", "enter")
        await seen.see("pace must be a number")
        assert seen.app.theme == "anthill-light"
        await seen.press("end", "ctrl+u", *"0,5", "escape")
        await seen.see("Tutorial")
        assert Home().settings.read_text() == 'theme = "light"\npace = 0.5\n'


async def test_play_is_a_form_that_starts_short_and_is_remembered():
    async with screen() as seen:
        await seen.pick("Play")
        await seen.see("(?s)▸ duel.*Start with 2")
        await seen.press("left", "left", "left", "up", *"[i]kim", "enter", "down", "b", "right")
        await seen.press("down", "down", "left", "down", "down", *"7", "down", "down", "space")
        await seen.press("down", "space", "up", "space")  # March, and fold the rules away again
        await seen.see("about 7 rounds")
        await seen.matches("play-80x24-dark")
        await seen.press("enter")
        await seen.see("Round 1 of 7")
        played = seen.game
    assert played.names == ("sam", "[i]kim", "Formica")
    assert played.my_seats == (0, 1)
    assert played.bot_levels[2] == "hard"
    assert played.views[0].first == 2
    assert played.rules.options == Options(rounds=7, march=True).with_preset("blitz", 3)
    async with screen() as seen:
        await seen.pick("Play")
        await seen.see("Start with 3")
        await seen.press("enter")
        await seen.see("Round 1 of 7")
        assert seen.game.names == played.names
        assert seen.game.rules == played.rules
        assert seen.game.views[0].first == 2
    async with screen("play") as seen:
        await seen.see("Round 1 ")
        assert seen.game.rules.options == Options()
        assert len(seen.game.names) == 2


async def test_the_lobby_keeps_its_keys_and_warns_of_a_long_game():
    async with screen("host") as seen:
        await seen.see("Friends type")
        await seen.press(*"bbbx", "right", "f", *"chello", "enter")
        await seen.see("(?s)Atta +‹ hard ›.*Goes first +Atta.*sam: hello")
        await seen.press("enter")
        await seen.see("(?s)likely to take about 258 rounds, 3 hours.*Play blitz")
        await seen.press("escape")
        await seen.see("Enter start")
        await seen.press("enter", "enter")
        await seen.see("Round 1 of 10")


async def test_every_change_is_seen_by_all_and_the_password_by_nobody():
    async with screen() as host:
        await host.pick("Host")
        await host.see("Friends type")
        async with screen("join", host.table.status.network.listening[0]) as friend:
            await friend.see("Waiting for sam")
            await host.go_to_row("Password")
            await host.press(*"sesame", "enter")
            await friend.see(r"(?s)--password.*Password +set")
            await host.go_to_row("House rules")
            await host.press("right")
            await friend.press("down", "right")
            await host.go_to_row("Fair start")
            await host.press("left")
            await host.go_to_row("Timer")
            await host.press(*"30", "up")
            await friend.see(r"(?s)classic.*Round limit +10.*Timer +30.*Grace +on.*Fair start +off")
            await friend.press("down", "right", "b", "enter")
            assert "sesame" not in host.text + friend.text
            assert len(host.table.status.lobby.seats) == 2
    stored = (Home().data / "last-table.json").read_text()
    assert "sesame" not in stored
    assert json.loads(stored)["host"]["timer"] == "30"


async def test_a_local_rematch_shows_the_evenings_score():
    async with screen("play", "--first", "sam", "--grace") as seen:
        for wins in (1, 2):
            await seen.until(lambda: seen.table and seen.game.deciding is not None)
            seen.table.play(Concede())
            await seen.see("Final score")
            assert "Formica" in seen.text
            assert (f"{wins} wins" in seen.text) == (wins == 2)
            await seen.press("r")


async def test_the_browser_keeps_its_pointer_on_a_table_and_takes_an_address(monkeypatch):
    tables = []  # other tests' tables are on this machine too
    monkeypatch.setattr(Browser, "tables", tables)
    monkeypatch.setattr(Browser, "errors", [])
    monkeypatch.setattr("tui.screen.screens.tables._SEARCH_SECONDS", 0.01)
    async with screen("join") as seen:
        await seen.see("No table was found")
        ann = Listing(TableInfo("k3x9pq", "[b]ann", 4, 2, False, True), Address("10.0.0.1", 7345))
        tables.append(ann)
        seen.app.screen._browser.notify()
        await seen.see(r"▸ k3x9pq  \[b\]ann's table, 2 of 4 seats taken, password")
        tables.insert(0, ann._replace(info=replace(ann.info, game="aaaaaa")))
        seen.app.screen._browser.notify()
        await seen.see("(?s)aaaaaa.*▸ k3x9pq")
        await seen.press("a")
        await seen.see("The address")
        await seen.press(*"a b", "enter")
        await seen.see("not an address")
        await seen.press("escape")
        await seen.see("▸ ")
