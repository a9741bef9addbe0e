"""Every game, kept on disk as it is played. The format is in docs/journal.md."""
