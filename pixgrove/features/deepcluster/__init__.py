"""An encoder trained without labels."""
