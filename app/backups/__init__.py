"""One zip of the journal, decks, settings and saved tests, and putting it back."""
