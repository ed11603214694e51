# For small, centred pictures of objects, such as Fashion-MNIST's, in ten classes of one size.
data: {source: fashion-mnist}
features: [cnn, deepcluster]
cnn:
  epochs: 20
  start_scale: 1.0
  optimizer: {rate: 0.005, weight_decay: 0.2, batch_size: 128}
  network: {downsample: late_pool, pool_to: null}
  augment: {zoom: 0.0, shift: 0.04, erase: 0.6, contrast: 0.0, brightness: 0.0}
deepcluster:
  loop: online
  epochs: 5
  epoch_max_images: 60000
  clusters: 10
  optimizer: {rate: 0.006}
  network: {channels: [32, 64, 128], dense: [256]}
  augment: {flip: true, rotation: 0.1, shift: 0.08, erase: 0.6, contrast: 0.5, brightness: 0.2}
