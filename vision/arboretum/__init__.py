"""Reads Arboretum's cards, grids, piles and hands, in photos and video alike."""
