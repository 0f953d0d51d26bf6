"""One small file for each kind of input. All yield frames."""
