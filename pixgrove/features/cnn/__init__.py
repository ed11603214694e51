"""A CNN trained from scratch on the labels."""
