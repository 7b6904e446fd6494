"""Visitors with nothing but an SSH client: a host's guests (gateway.py), and a club's members.

Each gets a process of their own, which joins a table as any player would. So there is no second
protocol and no second screen, and one who hangs costs the others nothing.
"""
