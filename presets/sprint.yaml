# A CNN for small, centred images, such as Fashion-MNIST's, trained in two epochs.
data: {source: fashion-mnist}
features: [cnn]
cnn:
  epochs: 2
  optimizer: {rate: 0.01, batch_size: 128}
  network: {channels: [32, 64], downsample: early_pool, pool_to: null, dense: [64]}
  augment: {flip: true, rotation: 0.0, zoom: 0.0, shift: 0.0, contrast: 0.0, brightness: 0.0}
