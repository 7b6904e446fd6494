"""The entry point of a visitor's process."""

from net.ssh.ticket import GuestTicket, MemberTicket, Ticket
from tui.visitor import guest, member


def main(ticket: Ticket, wants_plain: bool) -> int:
    """Serve the guest or member whom the ticket describes, and return the exit code."""
    match ticket:
        case GuestTicket():
            return guest.main(ticket, wants_plain)
        case MemberTicket():
            return member.main(ticket, wants_plain)
