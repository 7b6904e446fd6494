"""Widgets for text that is set often and changes seldom."""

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

    def set_title(self, title: str) -> None:
        """Set the border's title. Textual would read a string as markup, even with `markup` off."""
        if title != self._title:
            self._title = title
            self.border_title = Content(title)

    def show(self, text: Content | str) -> None:
        """Replace the text, unless it is the same."""
        text = Content(text) if isinstance(text, str) else text
        if not text.is_same(self._text):
            self._text = text
            self.update(text, layout=self.styles.is_auto_height or self.styles.is_auto_width)


class Aside(Text):
    """A titled pane that is hidden while its text is empty."""

    def say(self, title: str, text: str) -> None:
        """Show a titled text, or hide the pane if the text is empty."""
        if self.display != bool(text):
            self.display = bool(text)
        if text:
            self.set_title(title)
            self.show(text)
