"""Key bindings that the screens of a game share."""

from textual.binding import Binding

from tui.prompts.base import PROMPT_LETTERS


def bind(
    keys: str, action: str, label: str = "", help: str = "", shown: str | None = None
) -> Binding:
    """Return a binding of `keys` to `action`.

    `label` is its text in the bar of keys, and `help` its text on the help page. If either is
    empty, the key is not listed there. `shown` is how the key itself is written, such as "Enter".

    It is a priority binding, which Textual runs before it reads the next key. For example, the chat
    key has moved the focus to the chat line before the first letter of the message is handled.
    """
    return Binding(
        keys, action, label, show=bool(label), key_display=shown, priority=True, tooltip=help
    )


def _bind_answer(keys: str, name: str, help: str = "", shown: str | None = None) -> Binding:
    """Return a binding that passes `name` to the prompt. The prompt supplies the key's label."""
    return bind(keys, f"answer({name!r})", help=help, shown=shown)


# The keys that answer a prompt or move the board's cursor. A screen that uses these bindings must
# define `action_answer` and `action_look`.
PROMPT_KEYS = [
    _bind_answer("enter", "enter", "do what the prompt says", "Enter"),
    _bind_answer("n", "n", "decline"),
    _bind_answer("backspace,escape", "backspace", "step back", "Backspace"),
    _bind_answer("tab", "tab", "the next choice", "Tab"),
    _bind_answer("shift+tab", "shift+tab"),
    _bind_answer("1", "1", "choose the card with that number; 0 is 10", "1 to 9, 0"),
    *(_bind_answer(name, name) for name in "234567890" + PROMPT_LETTERS),
    _bind_answer("plus,equals_sign", "+", "more or fewer", "+ and -"),
    _bind_answer("minus", "-"),
    bind("left,h", "look(-1, 0)", help="look at a square", shown="arrows, hjkl"),
    bind("right,l", "look(1, 0)"),
    bind("up,k", "look(0, 1)"),
    bind("down,j", "look(0, -1)"),
]
