# The PatternMind study: its CNN and its recipe, at 64 px in place of 224.
data: {source: caltech256}
features: [cnn, pretrained]
cnn:
  size: 64
  start_scale: 1.0
  epochs: 50
  schedule: plateau
  plateau: {factor: 0.5, patience: 3}
  patience: 5
  label_smoothing: 0.0
  # An L2 penalty of 1e-4 on the squared weights has twice that gradient.
  optimizer: {name: adam, rate: 0.0005, weight_decay: 0.0002, batch_size: 32}
  network:
    channels: [32, 64, 128]
    convolutions: 2
    downsample: late_pool
    batch_norm: false
    pool_to: 1
    dense: [256]
    block_dropout: [0.0, 0.25, 0.25]
    dense_dropout: [0.5]
  augment: {flip: true, rotation: 0.2, zoom: 0.2, shift: 0.15, contrast: 0.2, brightness: 0.2}
