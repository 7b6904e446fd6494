"""The lowest layer of the protocol: encoding values as bytes, signing them, and addresses."""
