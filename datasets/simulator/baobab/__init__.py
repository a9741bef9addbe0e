"""Simulated Baobab. A physics engine plays a take, and any take can be filmed without it."""
