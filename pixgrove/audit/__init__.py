"""What is wrong in a collection: duplicates, leaks, suspect labels, outliers and poor images."""
