"""The SSH server, for a host's guests (gateway.py) and a club's members (club.py).

These *visitors* need nothing but an SSH client. Each gets a process of their own, which joins a
table as any player would. So visitors use the same protocol and interface as other players, and a
process that hangs does not affect the rest. A `VisitorProgram` names the code that it runs.
"""
