# The study of MNIST's variants: its CNN, with the batch size and rate that it found for normal images.
data: {source: mnist}
features: [handcrafted]
studies: [robustness, tune_cnn]
cnn:
  epochs: 2
  label_smoothing: 0.0
  optimizer: {name: adam, rate: 0.0092, weight_decay: 0.0, batch_size: 34}
  network:
    channels: [32, 64]
    convolutions: 2
    downsample: late_pool
    batch_norm: true
    pool_to: null
    dense: [512, 1024]
    block_dropout: [0.25, 0.25]
    dense_dropout: [0.25, 0.5]
  augment: {flip: false, rotation: 0.0, zoom: 0.0, shift: 0.0, contrast: 0.0, brightness: 0.0}
tune_cnn:
  trials: 10
  variants: [normal, scaled, jittered]
  max_images: 1000
  rate: [0.001, 0.01]
