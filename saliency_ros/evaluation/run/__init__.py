"""Takes the frames of an input through the models, on one machine or many."""
