"""A game in progress: how every player comes to hold the same record (the game's move log).

Start at `peer.py`. A `Peer` is built from `gossip.py`, `presence.py` and `desync.py`, and follows
the rules in `takeover.py` and `concessions.py`. Code that drives a `Peer` calls `absence.py` to
deal with a player who is away, and `leaving.py` to leave a game.
"""
