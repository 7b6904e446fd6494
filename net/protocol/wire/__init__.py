"""Values as bytes, and who signed them."""
