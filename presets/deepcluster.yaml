# The small DeepCluster study: a four-layer encoder of 6,400 features, trained with labels (cnn)
# and by the plain loop without them, and K-Means on raw pixels.
data: {source: mnist}
features: [pixels, cnn, deepcluster]
cnn:
  epochs: 3
  start_scale: 1.0
  schedule: plateau
  label_smoothing: 0.0
  optimizer: {name: adam, rate: 0.001, weight_decay: 0.0, batch_size: 128}
  network: {channels: [16, 256], convolutions: 2, downsample: stride, pool_to: 5, dense: []}
  augment: {flip: false, rotation: 0.0, zoom: 0.0, shift: 0.0, contrast: 0.0, brightness: 0.0}
deepcluster:
  loop: plain
  epochs: 8
  clusters: 10
  optimizer: {name: adam, rate: 0.001, weight_decay: 0.0, batch_size: 128}
  network: {channels: [16, 256], convolutions: 2, downsample: stride, pool_to: 5, dense: []}
  augment: {flip: false, rotation: 0.0, zoom: 0.0, shift: 0.0, contrast: 0.0, brightness: 0.0}
pca: {components: 784, standardise: false}
# The study scores features by a linear probe alone. The other classifiers are slow on 6,400.
compare_classifiers:
  classifiers:
    logistic: {kind: logistic, c: 0.1, max_images: 20000}
  resampled: []
