"""`python -m treeferee`."""

from treeferee.cli import main

main()
