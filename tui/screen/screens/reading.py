from tui.screen.screens.dialogs import ReadingDialog as ReadingDialog  # ALIAS
from tui.screen.screens.dialogs import keys_help as keys_help
from tui.screen.screens.dialogs import styled_rules as styled_rules
