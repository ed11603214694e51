"""One package per representation, behind the interface in `encoder`."""
