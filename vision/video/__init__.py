"""The video path that both games share: from frames to still views of a steady table."""
