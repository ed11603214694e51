# The perceptron study, for Intel Image Classification. Give that folder with --source.
features: [pretrained]
studies: [mlp_grid]
pretrained: {size: 224}
cnn:  # runs once `features` lists it
  size: 112
  epochs: 30
  network: {channels: [16, 48, 96, 192]}
  augment: {zoom: 0.3, erase: 0.5, contrast: 0.2}
