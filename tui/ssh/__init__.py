"""`--ssh`: guests with nothing but an SSH client.

Each guest gets a process of their own, which joins the table as any player would. So there is no
second protocol and no second screen, and a guest who hangs costs the table nothing.
"""
