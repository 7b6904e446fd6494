"""The flows: the sequences of menus, questions and games that every front end shares.

A flow is a coroutine, such as `run_menu`, that asks the player through a `Frontend`.
"""
