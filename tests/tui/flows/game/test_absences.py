"""What a player sees and types when someone is away, or out."""

from net.storage.home import Home
from tests.support.playing import finish

RULES = ("--rounds", 2, "--grace", "--seed", 1, "--first", "ann")
SEAT = ("--port", 0, "--pace", 0)


def table_of_ann(anthill, players):
    """Start ann, who goes first and never moves. Return her process, and the command to join."""
    ann = anthill.start(
        "host", *RULES, *SEAT, "--players", players, "--name", "ann", "--plain", typing=True
    )
    ann.type("\n")  # a script's Enter waits for the table to fill
    return ann, ("join", ann.see("by address").split()[-1], *SEAT)


def test_a_stand_in_is_agreed_by_key_and_by_word(anthill):
    ann, join = table_of_ann(anthill, 3)
    bob = anthill.terminal(*join, "--name", "bob")
    cy = anthill.start(*join, "--name", "cy", "--plain", typing=True)
    bob.see("Online 3/3")
    ann.close()
    bob.see("s let a bot stand in")
    bob.type("s")
    cy.see("1 of 2 agree")
    cy.type("StandIn\n" + "\n" * 20)
    verdict = finish(bob)
    assert cy.exit_code() == 0
    assert "A bot plays for ann" in cy.text
    assert verdict in cy.text


def test_a_copy_is_taken_by_key_and_resume_tells_it_from_its_original(anthill):
    ann, join = table_of_ann(anthill, 2)
    bob = anthill.terminal(*join, "--name", "bob")
    bob.see("Online 2/2")
    game = Home().seats()[0].folder.game
    ann.close()
    bob.see("o go on in a copy")
    bob.type("o")
    bob.see("Your turn")
    bob.type("\x03")
    assert bob.exit_code() == 0
    again = anthill.terminal("resume", "--name", "bob", *SEAT)
    again.see(f"{game}  bob against ann")
    again.pick(f"copy of {game}")
    assert finish(again)
    assert {seat.folder.game for seat in Home().seats()} == {game}


def test_a_copy_is_taken_by_word(anthill):
    ann, join = table_of_ann(anthill, 2)
    bob = anthill.start(*join, "--name", "bob", "--plain", typing=True)
    bob.see("You are bob")
    ann.close()
    bob.see("Type copy")
    bob.type("copy\n" + "\n" * 20)
    assert bob.exit_code() == 0
    assert bob.text.count("You are bob") == 2
    assert "See the game again" in bob.text


def test_a_player_who_concedes_stays_to_watch(anthill):
    ann = anthill.terminal("play", *RULES, "--name", "ann", "--players", 3, "--pace", 60)
    ann.see("Your turn")
    ann.type("q")
    ann.see("Leave the game")
    ann.pick("Concede")
    ann.see(r"(?s)ann +out.*You are watching")
    ann.type("q")
    assert ann.exit_code() == 0


def test_a_shared_keyboard_in_plain_mode_shows_a_hand_only_to_its_owner(anthill):
    line = ("play", *RULES, "--name", "ann", "--humans", 2, "--plain")
    opening, *turns = anthill.run(*line, typed="\n" * 40).stdout.split("Pass the keyboard to ")
    assert [turn.partition(",")[0] for turn in turns] == ["ann", "Player 2"] * 2
    assert "Your hand" not in opening
    assert all(turn.count("Your hand") == 1 for turn in turns)
    assert all(turn.endswith("\n" * 40) for turn in turns[:-1])
