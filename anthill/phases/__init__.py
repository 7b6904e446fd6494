"""One module for each phase.

`begin` plays a phase until it needs a decision, and then sets `state.ask`. Each answer checks
the whole action before it changes anything. A phase is over when nobody is asked.
"""
