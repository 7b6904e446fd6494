"""What the SSH server is told to run for each visitor."""

from net.ssh.program import VisitorProgram

VISITOR_PROGRAM = VisitorProgram(
    preload_module="tui.visitor.preload", main_module="tui.visitor.main"
)
