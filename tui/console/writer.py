from tui.console.output import BackgroundWriter as BackgroundWriter  # ALIAS
