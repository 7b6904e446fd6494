"""The parts of the screens. Players' text is always passed as `Content`, never as markup."""
