"""A bag of visual words from HOG descriptors."""
