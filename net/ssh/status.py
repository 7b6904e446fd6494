"""What `ssh NAME@BOX status` prints."""

import json
from datetime import UTC, datetime, timedelta

from net.club.waiting import Waiting


def status_line(waiting: Waiting, as_json: bool) -> str:
    """Describe one thing that waits for a member, as a sentence or as a JSON object."""
    if not as_json:
        return waiting.sentence()
    deadline = None
    if waiting.seconds_left is not None:
        moment = datetime.now(UTC) + timedelta(seconds=waiting.seconds_left)
        deadline = moment.isoformat(timespec="seconds")
    fields = {
        "type": "waiting",
        "what": waiting.what,
        "game": waiting.game,
        "rivals": waiting.rivals,
        "deadline": deadline,
    }
    return json.dumps(fields)
