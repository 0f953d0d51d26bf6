"""Tables, tests and intervals, from saved rows alone."""
