# The default recipes, set for digits and letters: no mirror images, and any contrast.
data: {source: mnist}
features: [cnn, deepcluster]
cnn:
  epochs: 8
  start_scale: 1.0
  optimizer: {rate: 0.01, batch_size: 128}
  network: {standardise: true}
  augment: {flip: false, rotation: 0.2, zoom: 0.15, shift: 0.08, contrast: 0.0, brightness: 0.0}
