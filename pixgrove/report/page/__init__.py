"""The report: one page that opens from a folder, with no server and no network."""
