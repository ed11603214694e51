# For handwritten digits: no mirror images, any contrast, and ten classes of one size.
data: {source: mnist}
features: [cnn, deepcluster]
cnn:
  epochs: 8
  start_scale: 1.0
  optimizer: {rate: 0.01, batch_size: 128}
  network: {standardise: true}
  augment: {flip: false, rotation: 0.2, zoom: 0.15, shift: 0.08, contrast: 0.0, brightness: 0.0}
deepcluster:
  loop: online
  epochs: 12
  epoch_max_images: 60000
  clusters: 10
  probe_max_images: 60000
  optimizer: {rate: 0.008}
  network: {channels: [16, 48, 96], convolutions: 2, pool_to: 1, dense: [256]}
  augment: {rotation: 0.3, zoom: 0.3, shift: 0.12, warp: 0.1, erase: 0.5, stroke: 0.5}
