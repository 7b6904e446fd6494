"""Prompts, which turn key presses into an action. Nothing here draws or sends."""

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
    """Return the prompt for the view's decision, with the adviser's choice selected."""
    prompt_class = _PROMPTS[view.ask]
    prompt = prompt_class(view, names)
    proposal = adviser(view)
    prompt.preselect(proposal)
    if isinstance(proposal, March):
        return MarchPrompt(prompt)
    return prompt
