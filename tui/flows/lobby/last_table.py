"""Saves a lobby's settings, so that the menu's Play and Host start from the last ones used.

The file is JSON: `{"format": 1, "play": {...}, "host": {...}}`, each with a form's keys and values.
It is only a convenience, so whatever in it cannot be used is ignored.
"""

import json
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import Any

from anthill.options import HOUSE_RULES
from net.errors import RefusedError
from net.session import Home
from net.storage.files import write_private
from tui.flows.lobby.lobby_form import LobbyForm

_FORMAT = 1


class LobbyKind(Enum):
    """The menu entry that opened a lobby. Its value is the key of its choices in the file."""

    PLAY = "play"
    HOST = "host"


def choices_to_save(form: LobbyForm, own_name: str) -> dict[str, str]:
    """Return the form's values that are worth saving.

    That leaves out the password, the fields that cannot be changed, and the first seat's name if it
    is just `own_name`, the name from Settings. A preset that the host did not choose is left
    out too, with its house rules, so that the next lobby also follows the number seated.
    """
    not_chosen = set()
    if form.lobby.preset_follows_seats:
        not_chosen.add("preset")
        for name in HOUSE_RULES:
            if not getattr(form.rules.extras, name):
                not_chosen.add(name.replace("_", "-"))
    choices = {}
    for field in form.fields():
        is_own_name = field.key == "name1" and field.value == own_name
        if not (field.secret or field.fixed or is_own_name or field.key in not_chosen):
            choices[field.key] = field.value
    return choices


def save_choices(home: Home, kind: LobbyKind, choices: dict[str, str]) -> None:
    """Store these choices for the next lobby of this kind."""
    stored = _read(home)
    if stored.get("format") != _FORMAT:
        return  # a newer version's file is left alone
    stored[kind.value] = choices
    with suppress(OSError):
        write_private(_path(home), json.dumps(stored, indent=2).encode())


async def restore_choices(home: Home, kind: LobbyKind, form: LobbyForm) -> None:
    """Set a form to the choices that were last stored for this kind of lobby."""
    stored = _read(home)
    choices = stored.get(kind.value)
    if stored.get("format") != _FORMAT or not isinstance(choices, dict):
        return
    for key in sorted(choices, key=_restoring_order):
        with suppress(RefusedError):
            await form.set(key, str(choices[key]))


def _restoring_order(key: str) -> int:
    """Rank a field, so that each is set after those that it depends on.

    A seat must exist before it is named, and be named before it goes first. A house rule that the
    host has added must be set after the seats, since they may change the preset.
    """
    if key == "first":
        return 2
    is_house_rule = key.replace("-", "_") in HOUSE_RULES
    return 1 if key.startswith("name") or is_house_rule else 0


def _path(home: Home) -> Path:
    return home.data / "last-table.json"


def _read(home: Home) -> dict[str, Any]:
    with suppress(OSError, ValueError, RecursionError):
        stored = json.loads(_path(home).read_bytes())
        if isinstance(stored, dict):
            return stored
    return {"format": _FORMAT}
