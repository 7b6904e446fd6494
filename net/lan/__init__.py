"""The real network: TCP connections, TLS, and finding tables by mDNS."""
