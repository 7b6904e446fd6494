"""The SSH server, for a host's guests (gateway.py) and a club's members (club.py).

These *visitors* need nothing but an SSH client. Each gets a process of their own, which joins a
table as any player would. So there is no second protocol and no second screen, and one who hangs
costs the others nothing. What that process runs is given to the server as a `VisitorProgram`.
"""
