"""Treeferee, a camera referee for card games. Every Python name in it is internal."""
