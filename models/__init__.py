"""The shipped networks, their runtime and their training."""
