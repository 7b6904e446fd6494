"""The rules, for `anthill rules` and the help screen. docs/rules.md is made from this text."""

import textwrap
from itertools import groupby

from anthill.cards import Card, Kind
from anthill.phases.event import EVENTS
from tui.text import habits

MAX_LINE_WIDTH = 78

# Every page of help has this format: a line that starts with "# " is a heading, one that starts
# with two spaces is a row of a table, and any other is a paragraph.
RULES = """\
# The idea
Rival ant colonies fight over a backyard of 8 by 8 squares. The last colony alive wins; with a \
round limit, the one on most squares does. Stacks of ants never move: you spread by hatching new \
ants next to your old ones.

# A turn
1. Worker. Draw 3 cards. Trade if you like, then† discard down to 7. No limit applies at any \
other time†.
2. Event. Collect from your terrain†, then roll a twenty-sided die on the event table.
3. Fight. One of your stacks may attack an enemy stack that shares an edge† with it.
4. Nest. You may play one meld, to hatch ants.
5. Scout. Pick up the Food on every square where you have ants.

# Hatching
A meld is one Forage, one Dig and one Breed card. Each Food, Dig or Breed token that you spend \
adds 1 to the Forage, Dig or Breed card. The lowest of the three is your brood: Forage 3, Dig 7 \
and Breed 8 hatch 3 ants, or 5 with two Food tokens.
Place the whole brood, split as you like, on your own squares and on empty ones next to those \
that you held before†. Cards and tokens are spent even if nothing hatches†.

# Fighting
Play a Fight card no higher than the size of your stack. The defender sees it, and may answer \
with one no higher than theirs. Each card kills its level in ants of the other stack†, both at \
the same instant†. If their square is cleared and you have an ant left, you may move exactly one \
in, even your last†.

# Terrain
  ◆ sweet spot    its holder gains 1 Food token each turn
  ▲ dry spot      its holder gains 1 Dig token each turn
  ♣ covered spot  its holder draws 1 more card each turn
  ╱ slab          no ant can stand here
  • food          goes to whoever holds the square when they scout
There are 1 to 6 of each spot and 2 to 12 slabs, which never cut the yard in two†. Colonies \
start as 10 ants in a corner: opposite ones for two†, else clockwise from a1†. The smallest \
player goes first; if the host names nobody, a die picks†.

# Cards and trades
There are 40 cards: levels 1 to 10 of Forage, Dig, Breed and Fight. Hands start empty† and are \
secret. Hand sizes, discards and tokens are open to all†, and ants and tokens never run out†. An \
empty deck is remade from the discards; if there are none, you draw nothing†.
In your Worker phase you may make three offers†. Offer a rival some cards, as a gift or for one \
card of a kind and least level. The others learn only how many cards moved.

# Events
Squares are rolled one at a time and can come up twice†. Food piles up, and is lost on a slab†. \
A killing leaves food and terrain alone†. In Spring each colony rolls its own die†, and a Double \
can double again†.
Rain takes 3 from every Dig card, down to 0 at least and before tokens†. It lasts until its \
roller's next turn, even if they are out†. A new Rain replaces the old†.

# The end
A colony with no ants after an Event phase or an exchange of Fight cards is out†, and loses its \
hand and tokens. If the last colonies fall together, they draw†. You may concede†, and the living \
players may all agree to call the game, which scores it as at a round limit†.

# Options
  --rounds N     stop after N rounds: most squares wins, then most ants
  --grace        an event never kills a colony's last stack
  --fair-start   three colonies start at a1, d8 and h4
  --march        instead of attacking†, discard a Fight card to move up to†
                 its level in ants, from any stacks†, one step each onto
                 empty squares or your own†
  --long-fights  the attacker may go on with more cards while both stacks
                 stand, and the defender may answer each†
  --even-yard    40 yards are rolled, and the most even is kept. Each
                 square counts for the start with the shortest walk to
                 it: 1, and 8, 3 or 1 more if covered, dry or sweet
  --mercy        when round 8 or a later one ends, a colony with 20
                 squares more than each other colony wins
  --opening-hand everyone starts with 7 cards
  --overrun      when a Fight card clears its target, its level less the
                 ants killed goes on in a straight line. It clears each
                 next stack of that colony that it can kill whole, and
                 stops at anything else. An answer never overruns, nor
                 shortens the line. Moving in puts one ant on each cleared
                 square, the nearest first, and leaves one behind; but a
                 lone survivor may take the first
  --regroup      after scouting, if you played no meld, draw 2 cards
  --larder       after that, while you have 8 Food tokens or more, and
                 there is a card to draw, you pay 4 and draw it
  --face-off     two colonies start at d3 and e6. Terrain is laid in
                 pairs of opposite squares, so the yard is the same from
                 both sides. It replaces even-yard, and does nothing with
                 three or four colonies
The classic preset has no options. The quick preset has grace, fair-start and 25, 20 or 15 rounds \
for 2, 3 or 4 players. The fair preset is quick, with even-yard and mercy. The blitz preset \
is fair, with opening-hand, overrun, regroup and larder, and 12, 10 or 8 rounds. The duel \
preset, for two players only, is blitz with face-off and 10 rounds.

# Credit
Anthill is a board game by Warp Spawn Games. A † marks our reading where its rules are silent.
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
    return f"{habits.how_to_win_page()}\n\n{full_text()}"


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
