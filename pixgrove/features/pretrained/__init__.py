"""A pretrained backbone from timm."""
