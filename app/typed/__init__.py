"""Tables and cards as people type them."""
