"""Text that is set often and changes seldom."""

from textual.content import Content
from textual.widgets import Static


class Text(Static):
    """A `Static` that repaints only when its text changes, and never reads it as markup."""

    def __init__(
        self, text: Content | str = "", *, id: str | None = None, classes: str = ""
    ) -> None:
        self._text = Content(text) if isinstance(text, str) else text
        super().__init__(self._text, id=id, classes=classes, markup=False)
        self._title = ""

    def entitle(self, title: str) -> None:
        """Textual reads a border's title as markup, even where `markup` is off."""
        if title != self._title:
            self._title, self.border_title = title, Content(title)

    def show(self, text: Content | str) -> None:
        text = Content(text) if isinstance(text, str) else text
        if not text.is_same(self._text):
            self._text = text
            self.update(text, layout=self.styles.is_auto_height or self.styles.is_auto_width)


class Aside(Text):
    """A titled pane that is there only while it has something to say."""

    def say(self, title: str, text: str) -> None:
        if self.display != bool(text):
            self.display = bool(text)
        if text:
            self.entitle(title)
            self.show(text)
