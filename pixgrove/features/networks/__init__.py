"""What the networks that are trained from scratch share."""
