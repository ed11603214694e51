# The HOG bag-of-words study. Its three configurations and its vote are the defaults of hog_bow.
data: {source: fashion-mnist}
features: [hog_bow]
