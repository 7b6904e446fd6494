"""A game in progress: how every player comes to hold the same record. Start at `peer.py`."""
