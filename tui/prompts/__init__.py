"""A decision in the making: keys in, an action out. Nothing here draws or sends."""

from collections.abc import Sequence

from anthill.actions import Ask, March
from anthill.bots.proposals import propose
from anthill.view import View
from tui.prompts.base import Adviser, Prompt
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


def prompt_for(view: View, names: Sequence[str], adviser: Adviser = propose) -> Prompt:
    """The prompt for what the view asks, with the adviser's choice selected."""
    prompt, proposal = _PROMPTS[view.ask](view, names), adviser(view)
    prompt.preselect(proposal)
    return MarchPrompt(prompt) if isinstance(proposal, March) else prompt
