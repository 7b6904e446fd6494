"""The rules, for `anthill rules` and the help screen. docs/rules.md is made from this text."""

import textwrap
from itertools import groupby

from anthill.cards import Card, Kind
from anthill.phases.event import EVENTS
from tui.text import how_to_win

MAX_LINE_WIDTH = 78

# Every page of help has this format: a line that starts with "# " is a heading, one that starts
# with two spaces is a row of a table, and any other is a paragraph.
RULES = """\
# The idea
Rival ant colonies fight over a backyard of 8 by 8 squares. The last colony alive wins. If the \
game has a round limit, the colony that holds the most squares at the end wins.
You hold a square when you have ants on it, and those ants are a stack. Stacks never move: you \
spread by hatching new ants next to your old ones.
A † marks a point that the published rules leave open, and shows how this version plays it.

# Setting up
Each colony starts as 10 ants in a corner. Two colonies take opposite corners†, and three or four \
go clockwise from a1†. Hands start empty†.
The smallest player goes first. If the host names nobody, a die roll decides†. A round is one \
turn for each colony.

# A turn
1. Worker. Draw 3 cards. You may trade. Then† discard down to 7 cards. The hand limit applies \
only at this moment†.
2. Event. Collect what your terrain gives†. Then roll a twenty-sided die on the event table.
3. Fight. You may attack once, with one stack, against an enemy stack next to it. Squares are \
next to each other when they share an edge†.
4. Nest. You may play one meld, to hatch new ants.
5. Scout. Pick up the Food on every square that you hold.

# Hatching
A meld is three cards: one Forage, one Dig and one Breed. The lowest of their levels is the \
number of ants that you hatch.
You may spend tokens to raise the cards. Each Food token adds 1 to the Forage card, each Dig \
token adds 1 to the Dig card, and each Breed token adds 1 to the Breed card.
For example, Forage 3, Dig 7 and Breed 8 hatch 3 ants. With two Food tokens, they hatch 5.
Place all the new ants, split as you like. They can go on squares that you hold, and on empty \
squares next to those that you held before the meld†. The cards and tokens are spent even if no \
ant hatches†.

# Fighting
To attack, play a Fight card whose level is at most the number of ants in your stack. The \
defender sees your card, and may defend with a Fight card, under the same limit for their own \
stack.
Each card kills as many ants in the other stack as its level†. Both cards strike at the same \
time†, and are then discarded.
If the defender's square is now empty and your stack has a survivor, you may move exactly one ant \
in, even the stack's last†.
For example, your stack of 6 attacks a stack of 3 with Fight 4, and they defend with Fight 2. All \
3 defenders die, and so do 2 of your ants. You may move 1 of the other 4 in.

# Terrain
  ◆ sweet spot    its holder gains 1 Food token each turn
  ▲ dry spot      its holder gains 1 Dig token each turn
  ♣ covered spot  its holder draws 1 more card each turn
  ╱ slab          no ant can stand here
  • food          its holder picks it up in their Scout phase
The yard has 1 to 6 of each kind of spot, and 2 to 12 slabs. Slabs never cut the yard in two†.

# Cards and trades
There are 40 cards: levels 1 to 10 of Forage, Dig, Breed and Fight. Your hand is secret. Everyone \
can see the size of each hand, the discard pile and all tokens†. Ants and tokens never run out†.
When the deck runs out, the discards are shuffled into a new one. If there are no discards \
either, you draw nothing†.
In your Worker phase, you may make up to three trade offers†. Offer one rival one or more cards, \
either as a gift or in return for one card. You name that card's kind and the lowest level that \
you will take, such as "Fight 5 or higher". The other players learn only how many cards changed \
hands.

# Events
Random squares are rolled one at a time, so a square can come up twice†. Food piles up on a \
square, but is lost if it lands on a slab†. An event that kills ants leaves Food and terrain in \
place†.
In Spring, each colony rolls its own die†. If a Double rolls another Double, roll twice more \
again†.
While it rains, every Dig card counts 3 less, but never less than 0. Tokens are added \
afterwards†. Rain lasts until the next turn of the player who rolled it, or until that turn would \
have come if they are out†. A new Rain replaces the old one†.

# The end
A colony is out if it has no ants after a whole Event phase, or after an exchange of Fight \
cards†. It loses its hand and its tokens. If the last colonies die together, the game is a draw†.
You may concede, which removes your ants†. The players who are still in the game may also all \
agree to stop and score†. As at a round limit, the most squares wins, then the most ants; if \
those are tied too, the game is a draw.

# Options
The march and long-fights options come from the published game's FAQ. The others are house rules.
  --rounds N     Stop after N rounds. Most squares wins, then most ants.
  --grace        An event never kills a colony's last stack.
  --fair-start   Three colonies start at a1, d8 and h4.
  --march        Instead of attacking†, you may discard a Fight card to
                 move as many ants as its level, or fewer†. They can come
                 from any of your stacks†. Each moves one step, onto an
                 empty square or one of your own†.
  --long-fights  While both stacks survive, the attacker may play another
                 card at the same stack. The defender may defend against
                 each card†.
  --even-yard    40 yards are rolled, and the fairest is used. To compare
                 them, each square scores 1 for the colony with the
                 shortest walk to it. A covered spot scores 8 more, a dry
                 spot 3 more, and a sweet spot 1 more.
  --mercy        At the end of round 8 or any later round, a colony wins
                 if it leads every rival by 20 squares or more.
  --opening-hand Everyone starts with 7 cards.
  --overrun      When an attack clears its target, the card's unused
                 kills carry on in a straight line. They clear each next
                 stack of the same colony, as long as enough are left to
                 kill all of it, and stop at anything else. So Fight 7
                 clears stacks of 3, 2 and 2 in a row. A defender's card
                 never overruns, and never shortens the line.
                 If you move in, one ant goes to each cleared square,
                 nearest first, and one must stay behind. A lone survivor
                 may still move to the first square.
  --regroup      After your Scout phase, draw 2 cards if you played no
                 meld this turn.
  --larder       At the very end of your turn, if you have 8 Food tokens
                 or more, you must pay 4 and draw a card. Repeat until
                 you have fewer than 8, or there is no card to draw.
  --face-off     Two colonies start at d3 and e6. Terrain is laid in
                 pairs of opposite squares, so the yard is the same from
                 both sides. It replaces even-yard, and does nothing with
                 three or four colonies.

# Presets
A preset is a set of options. Choose one in the lobby, or with --rules.
  classic  No options: the game as published.
  quick    grace and fair-start. It lasts 25, 20 or 15 rounds, for 2, 3
           or 4 players.
  fair     quick, plus even-yard and mercy.
  blitz    fair, plus opening-hand, overrun, regroup and larder. It lasts
           12, 10 or 8 rounds, for 2, 3 or 4 players.
  duel     blitz, plus face-off, for two players only. It lasts 10 rounds.

# Credit
Anthill is a board game by Warp Spawn Games.
"""


def event_table() -> str:
    """Return the table of events, with a row for each event and the rolls that bring it."""
    rows = ["# The event table"]
    for (name, effect), group in groupby(EVENTS, key=lambda roll: EVENTS[roll]):
        rolls = list(group)
        span = str(rolls[0])
        if len(rolls) > 1:
            span += f"-{rolls[-1]}"
        rows.append(f"  {span:>5}  {name:<12} {effect.text}")
    return "\n".join(rows)


def _card_table() -> str:
    """Return the table of the cards' titles, with a row for each level."""
    kinds = "".join(f"{kind!s:<15}" for kind in Kind)
    rows = ["# The cards", f"      {kinds}"]
    for level in range(1, 11):
        titles = "".join(f"{Card.of(kind, level).title:<15}" for kind in Kind)
        rows.append(f"  {level:>2}  {titles}")
    return "\n".join(row.rstrip() for row in rows)


def full_text() -> str:
    """Return the rulebook, with its tables of events and cards."""
    rules, credit = RULES.split("# Credit")
    return f"{rules}{event_table()}\n\n{_card_table()}\n\n# Credit{credit}"


def full_text_with_advice() -> str:
    """Return the "How to win" page, followed by the rulebook."""
    return f"{how_to_win.page()}\n\n{full_text()}"


def wrap_for_terminal(text: str) -> str:
    """Lay out a page of help for a terminal of 80 columns, with its headings in capitals."""
    lines = []
    for line in text.splitlines():
        if line.startswith("# "):
            line = line.removeprefix("# ").upper()
        if not line.startswith("  "):
            line = textwrap.fill(line, MAX_LINE_WIDTH)
        lines.append(line)
    return "\n".join(lines)
