"""A game in progress: how every player comes to hold the same record.

Start at `peer.py`. A `Peer` is built from `gossip.py`, `presence.py` and `desync.py`, and follows
the rules in `takeover.py` and `concessions.py`. `absence.py` and `leaving.py` are for its users:
what to do when a player is away, and how to go.
"""
