"""A visitor's program that only greets them, for tests of what happens before the hall."""

import sys


def main(ticket, wants_plain):
    print(f"The hall. Here: {ticket.name}.\nType a number.", flush=True)
    for line in sys.stdin:
        if line.strip() == "quit":
            break
    return 0
