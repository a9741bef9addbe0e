"""Reaches a running `play` as a script would."""

import re

import httpx

OURS = {"X-Treeferee": "page"}
BAOBAB = {"game": "baobab", "players": ["Ana", "Ben"], "deck": "round", "dealt": 5}


def client_for(address, **options):
    port = re.search(r":(\d+)/", address)[1]
    return httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60, **options)
