"""What the manual promises a script that plays through a pipe."""

from anthill import Ask, Pass, advise
from anthill.board import square_name
from tests.support.plain import PlainPlayer, local_table
from tui.flows.audience import PERSON, SCRIPT


async def pipe_into_game(*lines, **table_options):
    """Return the output, and each of sam's decisions as a view and the move that was made."""
    async with local_table(**table_options) as table:
        output = await PlainPlayer(SCRIPT).pipe(table, *lines)
        history = table.game.history
    game = history.new_game()
    moves = []
    for action in history.actions:
        if game.state.asked == 0:
            moves.append((game.view(0), action))
        game.apply(action)
    return output, moves


async def test_an_empty_line_plays_what_advise_gives():
    _, moves = await pipe_into_game(*[""] * 12)
    assert moves
    for view, action in moves:
        assert action == advise(view)


async def test_no_step_is_skipped():
    _, moves = await pipe_into_game(*[""] * 12)
    assert len(moves) == 12


async def test_conceding_is_not_confirmed():
    output, _ = await pipe_into_game("concede")
    assert "sam concedes" in output


async def test_an_empty_line_starts_a_local_game_that_has_seats_to_spare():
    output, _ = await pipe_into_game("", in_lobby=True)
    assert "Type help for the commands" in output


async def test_use_waits_for_a_decision():
    output, _ = await pipe_into_game("", "", "", "use", "")
    assert "Waiting for" not in output
    assert "not clear" not in output


async def test_an_attack_with_stay_declines_to_move_in():
    _, moves = await pipe_into_game(*[""] * 40, bots=("easy", "easy", "easy"))
    asks = [view.ask for view, _ in moves]
    moving_in = asks.index(Ask.MOVE_IN)
    _, attack = moves[moving_in - 1]
    assert moves[moving_in][1] != Pass()

    lines = [""] * (moving_in - 1)
    lines.append(f"attack {square_name(attack.target)} with {attack.card.level} stay")
    _, moves = await pipe_into_game(*lines, bots=("easy", "easy", "easy"))
    view, action = moves[moving_in]
    assert view.ask is Ask.MOVE_IN
    assert action == Pass()


async def test_a_pipe_gets_the_same_lobby_and_help_as_a_person():
    outputs = []
    for audience in (PERSON, SCRIPT):
        async with local_table(in_lobby=True) as table:
            output = await PlainPlayer(audience).pipe(table, "start", "help")
            outputs.append(output.replace(table.status.game_id, "ID").replace("\a", ""))
    assert "blitz: " in outputs[0]
    assert "advice on how to win" in outputs[0]
    assert outputs[0] == outputs[1]
