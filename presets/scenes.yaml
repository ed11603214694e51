# The perceptron study, for Intel Image Classification. Give that folder with --source.
features: [pretrained]
studies: [mlp_grid]
pretrained: {size: 224}
