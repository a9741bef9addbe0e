"""Whole simulated games of Baobab, kept so that judging can be fitted and measured quickly."""
