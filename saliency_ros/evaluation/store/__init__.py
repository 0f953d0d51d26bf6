"""A folder of results: its files, and writing and reading them."""
