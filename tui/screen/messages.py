from tui.screen.screens.page import NameWindow as NameWindow  # ALIAS
from tui.screen.screens.page import Ring as Ring
