# The HOG bag-of-words study. Its three configurations and its vote are the defaults of hog_bow.
# The rest gives the embedding finer places, and the SVM all the training images.
data: {source: fashion-mnist}
features: [hog_bow]
hog_bow: {regions: 6, dimensions: 512}
compare_classifiers:
  classifiers:
    logistic: {kind: logistic, c: 0.1, max_images: 60000}
    svm: {kind: svm, c: 10.0, max_images: 60000}
    mlp: {kind: mlp, hidden: [256], epochs: 15, max_images: 60000}
  resampled: [logistic, svm]
