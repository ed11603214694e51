"""Finding, labelling, decoding, splitting and storing images."""
