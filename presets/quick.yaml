# Only the pretrained backbone: nothing is trained from scratch.
features: [pretrained]
