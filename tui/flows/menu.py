"""The main menu, which `anthill` shows when it is given no command."""

from dataclasses import replace

from net.session import Launcher, Table, TableConfig
from tui.flows.frontend import Frontend
from tui.flows.game.table_loop import run_table
from tui.flows.lobby import joining, last_table
from tui.flows.lobby.last_table import LobbyKind
from tui.flows.lobby.lobby_form import LobbyForm
from tui.flows.menu_choice import MenuChoice
from tui.flows.saved_games import my_games
from tui.flows.settings_form import SettingsForm
from tui.flows.tutorial.teacher import run_tutorial
from tui.text.club import describe_code


async def run_menu(frontend: Frontend, launcher: Launcher) -> None:
    """Show the main menu, and whatever the player picks there, until they quit."""
    is_newcomer = not launcher.home.games.exists()
    while True:
        details = _entries(launcher)
        likeliest = MenuChoice.TUTORIAL if is_newcomer else MenuChoice.RESUME
        choices = list(details)
        if likeliest in choices:
            choices.remove(likeliest)
            choices.insert(0, likeliest)
        picked = await frontend.main_menu([(choice.value, details[choice]) for choice in choices])
        choice = choices[picked]
        if choice is MenuChoice.QUIT:
            return
        if choice is not MenuChoice.SETTINGS:
            is_newcomer = False
        async with frontend.return_on_error("Back to the menu"):
            await run_choice(frontend, launcher, choice)
        if frontend.guests:
            await frontend.guests.close_if_idle()


def _entries(launcher: Launcher) -> dict[MenuChoice, str]:
    """Return the choices that apply now, each with what it does."""
    unfinished = len({folder.game for folder in launcher.home.unfinished()})
    entries = {
        MenuChoice.PLAY: "against bots, or sharing this keyboard",
        MenuChoice.HOST: "a table for friends on this network",
        MenuChoice.JOIN: "a friend's table",
        MenuChoice.RESUME: f"{unfinished} unfinished",
        MenuChoice.MY_GAMES: "review, replay, wins and losses",
        MenuChoice.TUTORIAL: "learn the game in five minutes",
        MenuChoice.SETTINGS: "name, theme, bell and pace",
        MenuChoice.QUIT: "",
    }
    if not unfinished:
        del entries[MenuChoice.RESUME]
    if not launcher.home.games.exists():
        del entries[MenuChoice.MY_GAMES]
    return entries


async def run_choice(frontend: Frontend, launcher: Launcher, choice: MenuChoice) -> None:
    """Do what the player picked, and return when they are done with it."""
    match choice:
        case MenuChoice.SETTINGS:
            club = frontend.permissions.club
            note = describe_code(club.member) if club else f"Saved in {launcher.home.settings}"
            await frontend.edit(note, SettingsForm(frontend, launcher))
        case MenuChoice.MY_GAMES:
            await my_games.run_my_games(frontend, launcher)
        case MenuChoice.TUTORIAL:
            await run_tutorial(frontend, launcher)
        case MenuChoice.PLAY:
            config = TableConfig(bots=("normal",), preset_follows_seats=True)
            table = await launcher.local_lobby(config)
            await _run_remembering_choices(frontend, launcher, table, LobbyKind.PLAY)
        case MenuChoice.HOST:
            table = await launcher.host(TableConfig(preset_follows_seats=True))
            await _run_remembering_choices(frontend, launcher, table, LobbyKind.HOST)
        case MenuChoice.JOIN:
            # Join with a copy of the launcher, so that a password typed for this table is not also
            # put on the next table that the player hosts.
            joiner = replace(launcher)
            table = await joining.join(frontend, joiner, target=None, watch=False, name=None)
            await run_table(frontend, joiner, table)
        case MenuChoice.RESUME:
            table = await joining.resume(frontend, launcher, target=None, name=None)
            await run_table(frontend, launcher, table)
        case _:
            raise ValueError(f"{choice} is for the caller to handle")


async def _run_remembering_choices(
    frontend: Frontend, launcher: Launcher, table: Table, kind: LobbyKind
) -> None:
    """Run a table whose lobby opens as it was last left, and save each change made to it."""
    form = LobbyForm(table, frontend.guests)
    await last_table.restore_choices(launcher.home, kind, form)
    saved_choices = last_table.choices_to_save(form, launcher.name)

    def save_if_changed() -> None:
        nonlocal saved_choices
        if table.status.lobby is None:
            return
        choices = last_table.choices_to_save(form, launcher.name)
        if choices != saved_choices:
            saved_choices = choices
            last_table.save_choices(launcher.home, kind, choices)

    table.listeners.append(save_if_changed)
    await run_table(frontend, launcher, table)
