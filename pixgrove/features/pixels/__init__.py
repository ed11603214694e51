"""Raw pixels."""
