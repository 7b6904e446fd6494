"""The screens: a `Page` fills the window, and a `Dialog` opens over a page."""
