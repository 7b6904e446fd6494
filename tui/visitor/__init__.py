"""What runs in the process that the SSH server starts for a host's guest or a club's member."""
