"""Links, which are connections between processes: frames, the handshake, and the owning node."""
