seed: 0  # of the splits and of every random choice

data:
  # A folder, a .zip or .tar.gz, or mnist, fashion-mnist, caltech101 or caltech256.
  source: data/sample
  labels: null  # a table of file names and labels, in place of the folders' names

# The representations to build and compare: pretrained, cnn, hog_bow, deepcluster, pixels,
# handcrafted. The groups, the audit and the map use the first.
features: [pretrained, cnn, hog_bow, deepcluster]

studies: []  # further experiments: mlp_grid, robustness, tune_cnn

cluster: null  # the address of a Ray cluster, such as auto, to decode and embed there

pretrained:
  model: vit_small_patch14_dinov2.lvd142m  # any timm model, such as resnet50.a1_in1k or vgg19
  weights: null  # a local file, in place of the download
  size: auto  # input side in px. auto: the model's own; for a ViT 112, 168 or 224, to fit the images
  fast: false  # on an x86 CPU a ViT merges tokens that are alike: faster, for a little accuracy

cnn:
  size: 80  # input side in px; smaller images keep their own
  start_scale: 0.4  # early epochs train at this share of the size (with pool_to only)
  epochs: 20
  schedule: one_cycle  # or plateau, which multiplies the rate by `factor` after `patience` epochs
  plateau: {factor: 0.5, patience: 3}
  patience: null  # stop after this many epochs without a better validation loss
  label_smoothing: 0.1
  optimizer:
    name: muon  # or adam, for which weight_decay is an L2 penalty
    rate: 0.02
    weight_decay: 0.05
    batch_size: 64
  network:
    standardise: false  # give each image zero mean and unit variance first
    channels: [16, 48, 96]  # one block each, which halves the side
    convolutions: 2  # per block
    downsample: stride  # or early_pool or late_pool: after a block's first or last convolution
    batch_norm: true
    pool_to: 1  # average the last block down to this side: 1 is global pooling, null none
    dense: [256]  # the last width is the embedding's
    block_dropout: []  # a rate per block, or none
    dense_dropout: []  # a rate per dense layer, or none
  augment:  # each is the largest change either way
    flip: true  # turn off for digits and text
    rotation: 0.0  # radians
    zoom: 0.2
    shift: 0.08
    warp: 0.0  # smooth bending, as a share of the side
    erase: 0.0  # the sides of a black or white box, as a share of the image's
    stroke: 0.0  # the share of images that get a stray white stroke, for handwriting
    contrast: 0.1
    brightness: 0.05

hog_bow:
  size: 28  # the side in px that the configurations refer to
  photo_scale: 2  # larger images are read at up to this many times the size, with patches to match
  configurations:  # block is in cells, the other lengths in px
    - {patch: 8, stride: 4, cell: 4, block: 2, orientations: 8}
    - {patch: 14, stride: 7, cell: 7, block: 2, orientations: 12}
    - {patch: 28, stride: 1, cell: 9, block: 2, orientations: 12}
  words: 100  # per dictionary
  dictionary_max_patches: 30000
  distance: chi_squared  # or intersection
  neighbours: 6
  regions: 3  # the embedding keeps a histogram for each of regions x regions places
  dimensions: 256  # of the embedding

deepcluster:
  size: 32  # input side in px; smaller images keep their own
  loop: full  # or online, which clusters each batch; or plain, with no whitening or balancing
  epochs: 20  # each clusters anew
  epoch_max_images: 12000  # a larger collection gives each epoch another sample
  clusters: 100  # in the first epoch
  final_clusters: 30  # in the last, with the full loop
  components: 32  # kept by the whitening
  temperature: 0.1
  probe_max_images: 20000
  optimizer: {name: muon, rate: 0.003, weight_decay: 0.01, batch_size: 128}
  network:  # as in cnn
    standardise: false
    channels: [16, 32, 64]
    convolutions: 1
    downsample: stride
    batch_norm: true
    pool_to: null
    dense: [128]
    block_dropout: []
    dense_dropout: []
  augment:
    flip: false
    rotation: 0.3
    zoom: 0.2
    shift: 0.1
    warp: 0.0
    erase: 0.0
    stroke: 0.0
    contrast: 0.2
    brightness: 0.1

pixels:
  size: 30  # side in px; smaller images keep their own
  colour: false

handcrafted:  # pixels, HOG and local binary patterns
  size: 28
  cells: 4  # per side, for both kinds of histogram
  orientations: 9

pca:
  components: 50  # kept for K-Means
  standardise: true

dendrogram:
  counts: [5, 10, 15, 20, 30]  # cut the tree into this many macro-categories
  heights: [0.5, 0.3]  # and at these shares of its height
  text_weight: 0.0  # 0 to 1: the share of the classes' names or captions in their distances
  text_model: sentence-transformers/all-MiniLM-L6-v2

kmeans_grid:
  k: [10, 20, 50, 100, classes]
  starts: 1  # runs from different k-means++ seeds, of which the tightest is kept
  curve_max_k: 30  # within-cluster variance for k = 1 to this
  curve_max_images: 10000

compare_classifiers:
  classifiers:  # under any names; the first also classifies the macro-categories
    # Each learns from at most max_images, in which each class keeps its share.
    logistic: {kind: logistic, c: 0.1, max_images: 100000}
    logistic_c1: {kind: logistic, c: 1.0, max_images: 100000}
    logistic_balanced: {kind: logistic, c: 0.1, balanced: true, max_images: 100000}
    logistic_pca: {kind: logistic, c: 0.1, components: 50, max_images: 100000}
    svm: {kind: svm, c: 3.0, max_images: 15000}
    forest: {kind: forest, trees: 100, max_images: 30000}
    knn: {kind: knn, neighbours: 10, max_images: 100000}
    mlp: {kind: mlp, hidden: [256], epochs: 15, max_images: 30000}
  resampled: [logistic, svm, forest]  # these get cross-validation and paired t-tests
  folds: 5
  seeds: 10
  resample_max_images: 4000  # the one subsample that folds and repeats share
  train_score_max_images: 3000  # training accuracy is measured on this many
  confusion_classes: 30  # the largest ones

groups:
  k: auto  # a number, classes (as many as there are), or auto, which never looks at the labels

audit:
  duplicate_similarity: 0.8  # of two images' fine detail, once aligned; 1 finds only exact copies

map:
  max_images: 25000  # the report's map shows a sample of a larger collection

mlp_grid:
  epochs: {pixels: 50, pretrained: 10}  # the feature sets to search on, each with its epochs
  hidden_layers: [0, 1, 2]
  widths: [10, 50, 100, 200, 500]
  batch_sizes: [16, 32, 64, 128]
  rates: [0.005, 0.01, 0.05, 0.1]
  activations: [relu, sigmoid, tanh]  # the sizes are searched with the first of these two lists,
  losses: [cross_entropy, sse, mse]  # and then every pair is tried at the best size

robustness:  # trains the `cnn` block's network, and a linear model on `handcrafted` features
  variants: [normal, scaled, jittered]
  few_images: 1000  # everything is trained a second time on this many
  few_epochs: 30  # of the CNN, that second time
  c: 0.1  # of the logistic regression

tune_cnn:  # each range is [lowest, highest]
  trials: 20
  variants: [normal]
  max_images: 3000  # of train, and of validation
  batch_size: [32, 128]
  rate: [0.001, 0.05]
  epochs: [4, 20]
