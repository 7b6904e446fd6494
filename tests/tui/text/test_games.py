"""A saved game's result is true however the game ended, and so are its export's warnings."""

import re
import shutil

import pytest

from anthill import Concede, Options, advise
from anthill.chance import seed_from
from net.errors import TableError
from net.session import Home, TableConfig, open_replay
from tests.support.friends import wait_until
from tests.support.game_list import listed_games, local_launcher
from tests.support.playing import skip_to_round
from tests.support.saved_games import SAMPLES, lines, saved
from tui.text import games as text
from tui.text.narration import Narrator, narrate


async def save_a_tie_between_the_last_two_seats(names):
    """Search the seeds for a one-round game of three that ends so. The first one does today."""
    bots = ("normal",) * (3 - len(names))
    for seed in range(165, 365):
        config = TableConfig("classic", Options(rounds=1), bots=bots, seed=seed_from(seed))
        table = await local_launcher().play(config, names)
        game = table.runtime.peer.record.game
        while game.asked is not None:
            table.play(advise(game.view(game.asked)))
        await table.close()
        if game.state.winners == (1, 2):
            return
        shutil.rmtree(Home().games)
    pytest.fail("No seed ended in a tie")


@pytest.mark.parametrize(("names", "result"), [(["sam"], "lost "), (["sam", "kim"], "kim and ")])
async def test_a_loss_while_two_rivals_tie_is_no_draw(names, result):
    await save_a_tie_between_the_last_two_seats(names)
    (game,) = listed_games()
    assert text.describe_result(game).startswith(result)
    assert "won 0, lost 1" in text.describe_record([game], "sam")


@pytest.mark.parametrize(
    ("seat", "hands_over", "result", "record"),
    [
        pytest.param(0, False, "conceded", "won 0, lost 1", id="concede now"),
        pytest.param(1, False, "conceded", "won 0, lost 1", id="concede out of turn"),
        pytest.param(1, True, "left", "no wins or losses", id="hand to a bot"),
    ],
)
async def test_a_seat_that_was_given_up_says_so_and_is_not_resumed(
    friends, seat, hands_over, result, record
):
    names = ("ann", "bob", "cy")
    tables = await friends.seat(*names)
    table = tables[seat]
    await wait_until(table, lambda: table.status.game.can_hand_over)
    if hands_over:
        table.hand_to_bot()
    else:
        table.concede(seat)
    await wait_until(table, lambda: table.runtime.folder.done)
    await table.close()

    home = friends.launcher(names[seat]).home
    (game,) = listed_games(home)
    assert text.describe_result(game) == result
    assert record in text.describe_record([game], names[seat])
    assert not home.seats(table.status.game_id)
    with pytest.raises(TableError, match="gave up your seat"):
        home.seats_for_record(table.status.record_path)
    (rivals_game,) = listed_games(friends.launcher("cy").home)
    assert text.describe_result(rivals_game).startswith("round 1")


async def test_a_bots_result_is_not_that_of_the_player_who_left(friends):
    host, guest = await friends.seat("ann", "bob")
    await wait_until(guest, lambda: guest.status.game.can_hand_over)
    guest.hand_to_bot()
    await wait_until(guest, lambda: guest.runtime.folder.done)
    host.concede(0)
    await wait_until(guest, lambda: guest.status.game.over)
    (game,) = listed_games(friends.launcher("bob").home)
    assert game.winners == (1,)
    assert text.describe_result(game) == "left"
    assert "no wins or losses" in text.describe_record([game], "bob")


async def test_conceding_among_bots_is_a_loss_before_they_finish(cli):
    await saved(until=2, bots=("normal", "normal"), last=Concede())
    (game,) = lines(cli("games", "--json"))
    assert game["winners"] is None
    assert game["result"] == "conceded"
    assert "won 0, lost 1" in text.describe_record(listed_games(), "sam")


@pytest.fixture
async def copy_of_a_copy():
    """The histories of a game and of its copy, and the record's path for a finished copy of that.

    The person plays seat 0 in the first two games, and seat 1 in the last.
    """
    original = (await saved(until=3)).game.history
    first_copy = await local_launcher().fork(original, original.action_count, [0])
    skip_to_round(first_copy, 5)
    await first_copy.close()
    parent = first_copy.status.game.history
    second_copy = await local_launcher().fork(parent, parent.action_count, [1])
    second_copy.play(Concede())
    await second_copy.close()
    return original, parent, second_copy.status.record_path


async def test_a_copy_of_a_copy_opens_no_hand_that_its_parent_hid(copy_of_a_copy):
    original, parent, path = copy_of_a_copy
    replay = open_replay(path)
    open_hands = [list(replay.seats_shown_during(n)) for n in range(-1, parent.action_count + 1)]
    in_original = original.action_count + 1
    in_parent = parent.action_count - original.action_count
    assert open_hands == [[]] * in_original + [[1]] * in_parent + [[0, 1]]


async def test_the_log_of_a_copy_of_a_copy_names_no_card_that_its_parent_hid(copy_of_a_copy):
    original, _, path = copy_of_a_copy
    history = open_replay(path).history
    events = history.events_seen_by([1], 0, history.event_count)
    log = [narrate(event, Narrator(original.names)).text for event in events]
    named_draws = [n for n, line in enumerate(log) if re.search("Formica draws [A-Z]", line)]
    assert named_draws
    assert min(named_draws) >= original.event_count


async def test_exporting_a_copy_of_a_copy_warns_of_both_seeds(copy_of_a_copy):
    original, parent, _ = copy_of_a_copy
    (warning,) = text.export_warnings(listed_games()[0])
    assert f"dice and cards of game {parent.game} and game {original.game}." in warning


def test_a_copy_of_a_copy_from_version_2_warns_of_the_game_that_it_cannot_name():
    folder = Home().games / "k3x9pq-00000000"
    folder.mkdir(parents=True)
    shutil.copy(SAMPLES / "2/fair-unfinished.anthill", folder / "k3x9pq.anthill")
    warnings = text.export_warnings(listed_games()[0])
    assert re.search(r"game \w{6} and 1 earlier game\.", warnings[1])
