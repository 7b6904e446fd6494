"""The peer-to-peer protocol. Nothing in this package touches a socket, a clock or a file.

From the bottom up: `wire` encodes and signs values, `record` is a game's history, `links` manages
connections, `lockstep` keeps the players' records the same, and `lobby` starts a game.

Throughout the package, "we" and "our" mean this process and its player.
"""
