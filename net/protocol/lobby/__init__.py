"""Before the game: the one time that there is a host.

The host asks every player to commit to a random share of the seed (`AskCommit`, `Commit`). It puts
the commitments into the terms (`Propose`). Each player signs the terms, and only then reveals the
share (`Pledge`). So nobody can pick the seed. The terms and the pledges are the `Header`.

A `Commit` also holds the end of the player's first dice chain, which goes into the terms too.
"""
