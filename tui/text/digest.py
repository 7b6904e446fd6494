"""Shortens a turn's log lines to their results, for a screen that has no room for them all."""

from collections.abc import Sequence

from anthill import events as ev
from anthill.actions import Ask
from tui.text import words
from tui.text.changes import causes_of_death
from tui.text.narration import Log, LogLine, Narrator, Tone


def without_non_events(lines: Sequence[LogLine], keeps_rolls: bool = False) -> list[LogLine]:
    """Leave out the lines in which nothing happened, such as a skipped step or a Spider's miss.

    `keeps_rolls` tells a miss in one quiet line, for a player who has just rolled.
    """
    kept: list[LogLine] = []
    for index, line in enumerate(lines):
        if isinstance(line.event, ev.Struck):
            # The lines that follow name any stacks that were hit. If none was, the roll goes too.
            following = [later.event for later in lines[index + 1 : index + 2]]
            was_a_hit = any(isinstance(event, ev.Killed | ev.Spared) for event in following)
            if not was_a_hit and kept and isinstance(kept[-1].event, ev.Rolled):
                roll = kept.pop()
                if keeps_rolls:
                    kept.append(
                        roll._replace(text=f"{roll.text}, which hits nobody", tone=Tone.QUIET)
                    )
            continue
        is_skipped_step = line.event is None and line.tone is Tone.QUIET
        if not is_skipped_step and not isinstance(line.event, ev.Shuffled):
            kept.append(line)
    return kept


def digest_turn(
    seat: int, lines: Sequence[LogLine], narrator: Narrator, brief: bool = False
) -> list[LogLine]:
    """Shorten the lines of one of `seat`'s turns.

    All of the turn's fighting becomes one line, and so do all the deaths from its event rolls. The
    last line gives the routine results: "ann hatched 7 and gained 3 Breed". If `brief`, the lesser
    results are left out.
    """
    events = [line.event for line in lines if line.event is not None]
    fights = [event for event in events if isinstance(event, ev.Fought)]
    deaths = [event for event in events if isinstance(event, ev.Killed)]
    kept = []
    for line in lines:
        match line.event:
            case ev.Killed() as death:
                if death is deaths[0]:
                    kept.append(line._replace(text=_describe_deaths(deaths, events, narrator)))
            case ev.Fought() as fight:
                if fight is fights[0]:
                    kept.append(line._replace(text=_describe_fights(fights, events, narrator)))
            case ev.Attacked() if not fights:
                kept.append(line)  # the defender has yet to answer
            case ev.Overran() | ev.MovedIn() if fights:
                pass  # the fight's line covers these
            case ev.Gained(gainer, tokens) if gainer != seat:
                if narrator.is_reader(gainer) and not brief:
                    text = f"You gained {words.tokens_in_full(tokens)} from the Spring event"
                    kept.append(line._replace(text=text))
            case None if line.seat is None:  # a notice about the table, and not about a player
                if not brief:
                    kept.append(line)
            case None | ev.Called() | ev.Declined(_, Ask.CALL) | ev.Ended():
                kept.append(line)
            case _ if line.is_capture_or_death:
                kept.append(line)

    results = _main_results(events)
    if not brief:
        results += _lesser_results(seat, events, narrator)
    rolls = _rolls_worth_naming(lines, narrator.is_reader(seat), brief)
    if rolls:
        results.append(f"rolled {words.listed(rolls)}")
    if results:
        kept.append(LogLine(seat, f"{narrator.subject(seat)} {words.listed(results)}", Tone.DETAIL))
    return kept


def _main_results(events: Sequence[ev.Event]) -> list[str]:
    """Return a phrase for each of a turn's marches, hatches and purchases from the larder."""
    phrases = []
    for event in events:
        match event:
            case ev.Marched(_, march):
                phrases.append(f"marched {words.count(len(march.steps), 'ant')}")
            case ev.Hatched(_, _, ants):
                phrases.append(f"hatched {ants}")
            case ev.OpenedLarder(_, food):
                phrases.append(f"had to spend {food} spare Food on cards")
    return phrases


def _lesser_results(seat: int, events: Sequence[ev.Event], narrator: Narrator) -> list[str]:
    """Return phrases for the tokens that a seat gained in its turn, its trades, and so on."""
    gains = [
        event.tokens for event in events if isinstance(event, ev.Gained) and event.seat == seat
    ]
    totals = [sum(amounts) for amounts in zip(*gains, strict=True)]
    phrases = []
    if any(totals):
        phrases.append(f"gained {words.tokens(totals)}")
    for event in events:
        match event:
            case ev.Traded(_, rival):
                phrases.append(f"traded with {narrator.name(rival)}")
            case ev.Regrouped():
                phrases.append("drew cards instead of hatching")
    return list(dict.fromkeys(phrases))


def _rolls_worth_naming(lines: Sequence[LogLine], is_own_turn: bool, brief: bool) -> list[str]:
    """Name the reader's own rolls. Of a rival's, name only Rain, which outlasts the turn."""
    rolled = []
    for line in lines:
        if isinstance(line.event, ev.Rolled):
            name = words.event_name(line.event.roll)
            rolled.append(f"{name} (no effect)" if line.tone is Tone.QUIET else name)
    if is_own_turn:
        return [name for name in dict.fromkeys(rolled) if name != "Double"]
    return ["Rain"] if "Rain" in rolled and not brief else []


def _describe_deaths(
    deaths: Sequence[ev.Killed], events: Sequence[ev.Event], narrator: Narrator
) -> str:
    """Say where each colony lost ants, and to what: "ann lost c4 and you lost d5 to Spider"."""
    clauses: list[str] = []
    for seat in dict.fromkeys(death.seat for death in deaths):
        loser = narrator.name(seat) if clauses else narrator.subject(seat)
        squares = words.squares(death.square for death in deaths if death.seat == seat)
        clauses.append(f"{loser} lost {squares}")

    causes = causes_of_death(events)
    if not causes:
        return words.listed(clauses)
    return f"{words.listed(clauses)} to {words.listed(causes)}"


def _describe_fights(
    fights: Sequence[ev.Fought], events: Sequence[ev.Event], narrator: Narrator
) -> str:
    """Give the result of a turn's fighting: "ann took your c4 and lost 2 ants"."""
    last_fight = fights[-1]
    taken: list[int] = []
    targets = [last_fight.attack.target]
    killed = sum(fight.killed for fight in fights)
    lost = sum(fight.lost for fight in fights)
    for event in events:
        if isinstance(event, ev.MovedIn):
            taken.extend(event.squares)
        elif isinstance(event, ev.Overran):
            targets.extend(square for square, _ in event.stacks)
            killed += sum(ants for _, ants in event.stacks)

    squares = f"{narrator.possessive(last_fight.rival)} {words.squares(targets)}"
    if taken == targets:
        phrases = [f"took {squares}"]
    else:
        phrases = [f"killed {killed} on {squares}"]
        if taken:
            phrases.append(f"took {words.squares(taken)}")
    if lost:
        phrases.append(f"lost {words.count(lost, 'ant')}")
    return f"{narrator.subject(last_fight.seat)} {words.listed(phrases)}"


def last_turns(log: Log, max_turns: int) -> list[list[LogLine]]:
    """Return the lines of a log's latest turns, a list for each, oldest first.

    Chat is left out, and so are the lines in which nothing happened.
    """
    # The log may be very long, so it is read from its end.
    turns: list[list[LogLine]] = [[]]
    for line in reversed(log.lines):
        if line.tone is not Tone.CHAT:
            turns[-1].append(line)
        if isinstance(line.event, ev.TurnBegan):
            if len(turns) == max_turns:
                break
            turns.append([])
    shortened = []
    for turn in reversed(turns):
        if turn:
            mover = turn[-1].seat
            is_readers_move = (
                turn is turns[0] and mover is not None and log.narrator.is_reader(mover)
            )
            shortened.append(without_non_events(turn[::-1], keeps_rolls=is_readers_move))
    return shortened
