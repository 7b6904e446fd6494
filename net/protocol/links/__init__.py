"""Connections between processes: frames, the handshake, and the node that owns them."""
