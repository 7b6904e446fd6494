"""What a lobby knows of earlier ones. The menu's Play and Host start from the last choices made.

The file is JSON: `{"format": 1, "play": {...}, "host": {...}}`, each with a form's keys and values.
It is only a convenience, so whatever in it cannot be used is passed over.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from net.errors import RefusedError
from net.session import Home, Table
from net.storage.files import write_private
from tui.flows.lobby.lobby_form import LobbyForm
from tui.text.lobby import TRY_BLITZ

_FORMAT = 1


def _path(home: Home) -> Path:
    return home.data / "last-table.json"


def _read(home: Home) -> dict[str, Any]:
    with suppress(OSError, ValueError, RecursionError):
        stored = json.loads(_path(home).read_bytes())
        if isinstance(stored, dict):
            return stored
    return {"format": _FORMAT}


def choices_in(form: LobbyForm, own_name: str) -> dict[str, str]:
    """Never the password, nor the seats that other people took, nor our name from Settings."""
    return {
        field.key: field.value
        for field in form.fields()
        if not (field.secret or field.fixed or (field.key, field.value) == ("name1", own_name))
    }


def remember(home: Home, kind: str, choices: dict[str, str]) -> None:
    stored = _read(home)
    if stored.get("format") == _FORMAT:  # a newer release's file is left alone
        with suppress(OSError):
            write_private(_path(home), json.dumps(stored | {kind: choices}, indent=2).encode())


async def recall(home: Home, kind: str, form: LobbyForm) -> None:
    stored = _read(home)
    choices = stored.get(kind) if stored.get("format") == _FORMAT else None
    if not isinstance(choices, dict):
        return
    # A seat must be there before it is given a name, and have its name before it goes first.
    for key in sorted(choices, key=lambda key: (key == "first", key.startswith("name"))):
        with suppress(RefusedError):
            await form.set(key, str(choices[key]))


def suggestion(home: Home, table: Table) -> str:
    """`blitz`, once, to someone who has seen a game through. An empty file says that they know."""
    told, lobby = home.data / "blitz-suggested", table.status.lobby
    with suppress(OSError):
        if not told.exists() and len(home.folders()) > len(home.unfinished()):
            told.touch()
            return TRY_BLITZ if lobby and lobby.rules and lobby.rules.preset != "blitz" else ""
    return ""
