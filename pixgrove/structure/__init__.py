"""PCA, Ward trees, K-Means, neighbours, and their scores."""
