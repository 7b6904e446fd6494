"""The menu's lobbies, whose preset follows the number seated until the host chooses one."""

import pytest

from net.errors import RefusedError, TableError
from net.session import Home, TableConfig
from tests.support.friends import join
from tui.flows.lobby import last_table
from tui.flows.lobby.lobby_form import LobbyForm


@pytest.fixture
async def open_form(friends):
    async def open_form():
        table = await friends.launcher("ann").host(TableConfig(preset_follows_seats=True))
        return LobbyForm(table, None)

    return open_form


@pytest.fixture
async def form(open_form):
    return await open_form()


async def seat_friend(friends, form, name):
    table = await join(friends.launcher(name), form.table)
    assert await table.until(lambda: table.status.lobby.rules, 30)
    return table


async def test_a_third_friend_turns_duel_into_blitz_and_leaving_turns_it_back(friends, form):
    await seat_friend(friends, form, "bob")
    assert (form.rules.preset, form.lobby.size) == ("duel", 4)
    third = await seat_friend(friends, form, "cy")
    assert third.status.lobby.rules.preset == "blitz"
    await third.close()
    assert await form.table.until(lambda: form.rules.preset == "duel", 30)


async def test_a_round_limit_or_an_added_rule_is_no_choice_of_preset(form):
    await form.set("rounds", "7")
    await form.set("march", "on")
    for key in ("seat2", "seat3"):
        await form.set(key, "easy")
    assert (form.rules.preset, form.rules.options.rounds) == ("blitz", 7)


async def test_a_chosen_preset_stays(form):
    await form.set("preset", "fair")
    for key in ("seat2", "seat3"):
        await form.set(key, "easy")
    assert form.rules.preset == "fair"


async def test_choosing_duel_closes_the_empty_seats_until_another_is_chosen(friends, form):
    await form.set("preset", "duel")
    await seat_friend(friends, form, "bob")
    with pytest.raises(TableError, match="full"):
        await seat_friend(friends, form, "cy")
    await form.set("preset", "blitz")
    assert form.lobby.size == 4


@pytest.mark.parametrize(("key", "value"), [("seats", "3"), ("seat3", "easy")])
async def test_a_third_seat_at_a_chosen_duel_points_to_blitz(form, key, value):
    await form.set("preset", "duel")
    await form.set("seat2", "easy")
    with pytest.raises(RefusedError, match="choose blitz"):
        await form.set(key, value)


async def test_duel_with_three_seated_is_not_listed_and_points_to_blitz(form):
    for key in ("seat2", "seat3"):
        await form.set(key, "easy")
    assert "duel" not in form.presets()
    with pytest.raises(RefusedError, match="choose blitz"):
        await form.set("preset", "duel")


async def test_quick_is_listed_only_once_it_has_been_chosen(form):
    assert "quick" not in form.presets()
    await form.set("preset", "quick")
    assert "quick" in form.presets()
    await form.set("preset", "fair")
    assert "quick" in form.presets()


async def test_the_next_lobby_follows_its_seats_if_the_last_one_did(open_form, form):
    await form.set("march", "on")
    kind = last_table.LobbyKind.HOST
    last_table.save_choices(Home(), kind, last_table.choices_to_save(form, "ann"))
    later = await open_form()
    await last_table.restore_choices(Home(), kind, later)
    for key in ("seat2", "seat3"):
        await later.set(key, "easy")
    assert later.rules.preset == "blitz"
    assert (later.rules.options.march, later.rules.options.face_off) == (True, False)


@pytest.mark.parametrize(
    "command",
    [
        "play --plain --players 3",
        "play --plain --bots easy,easy",
        "play --plain --humans 4",
        "host --plain --players 4",
        "simulate --bots easy,easy,easy",
    ],
)
def test_every_command_refuses_duel_for_more_than_two(cli, command):
    done = cli(*command.split(), "--rules", "duel")
    assert done.returncode == 2
    assert "choose blitz" in done.stderr
