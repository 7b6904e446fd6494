"""A decision in the making: keys in, an action out. Nothing here draws or sends."""

from collections.abc import Sequence

from anthill.actions import Ask, March
from anthill.bots.normal import advise
from anthill.view import View
from tui.prompts.base import Prompt
from tui.prompts.fight import AttackPrompt, DefendPrompt, MarchPrompt, MoveInPrompt
from tui.prompts.nest import MeldPrompt
from tui.prompts.worker import CallPrompt, ReplyPrompt, WorkPrompt

_PROMPTS: dict[Ask | None, type[Prompt]] = {
    Ask.WORK: WorkPrompt,
    Ask.TRADE: ReplyPrompt,
    Ask.CALL: CallPrompt,
    Ask.FIGHT: AttackPrompt,
    Ask.PRESS: AttackPrompt,
    Ask.DEFEND: DefendPrompt,
    Ask.MOVE_IN: MoveInPrompt,
    Ask.NEST: MeldPrompt,
}


def prompt_for(view: View, names: Sequence[str]) -> Prompt:
    """The prompt for what the view asks, with the advised choice selected."""
    prompt = _PROMPTS[view.ask](view, names)
    if view.ask is Ask.FIGHT and view.options.march and isinstance(advise(view), March):
        return MarchPrompt(prompt)
    return prompt
