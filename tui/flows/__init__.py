"""The flows: what happens between a command and a table, whichever front end shows it.

A flow is a coroutine, such as `run_menu`, that asks the player through a `Frontend`.
"""
