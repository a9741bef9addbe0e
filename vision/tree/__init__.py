"""Follows Baobab by the crown network and fitted judges, to replace `baobab/` and `scene/`."""
