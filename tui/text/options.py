"""The house rules, in a few words each. The flags and the lobby both read this table."""

OPTION_HELP = {
    "march": "ants may march",
    "long_fights": "more than one card a fight",
    "grace": "events spare a colony's last stack",
    "fair_start": "even starts for three colonies",
}
