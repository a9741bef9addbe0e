"""How cards lie: grids, hands and piles, for photos and video alike."""
