"""What `road` and `position` are made of, and the weights that ship with them."""
