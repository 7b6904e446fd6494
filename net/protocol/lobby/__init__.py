"""The lobby, where players gather and agree on a game. A table has a host only in its lobby.

A game starts with a commit-and-reveal exchange, so that nobody can pick the seed:

    host                  each player
      | --- AskCommit ---> |
      | <-- Commit ------- |    the hash of a random share of the seed, and a dice chain's end
      | --- Propose -----> |    the terms, which hold everyone's commitments
      | <-- Pledge ------- |    a signature on the terms, and only now the share itself
      | --- Header ------> |    the terms and all the pledges, with which the record begins

A *share* is a player's random contribution to the seed. A *dice chain* is a hash chain that adds
randomness to each turn: see `record/dice.py`. The *record* is the game's move log.
"""
