"""The rules of the game, with one module for each phase.

A module's `begin` plays its phase until a decision is needed, and then sets `state.ask`. The
functions that take an action are the handlers for those decisions. Each checks the whole action
before it changes anything. A phase is over when `state.ask` is None.
"""
