"""The cards on the table, each with a lasting identity, and what happens to them."""
