# Each stage's deps are its inputs, then its script and the library files that it imports.
# `make deps` rewrites the latter from the code.
stages:
  scan:
    cmd: python -m stages.scan
    always_changed: true  # it watches the source, which a dep cannot do reliably
    deps:
      - stages/scan.py
    params:
      - data
      - features
      - studies
      - pretrained
    outs:
      - data/inventory.json:
          persist: true  # a clone without the source keeps it
      - data/switches
      - data/models/pretrained
      - data/models/pixels
      - data/models/handcrafted

  ingest:
    cmd: python -m stages.ingest
    deps:
      - data/inventory.json
      - stages/ingest.py
      - pixgrove/cache.py
      - pixgrove/errors.py
      - pixgrove/images/archives.py
      - pixgrove/images/decode.py
      - pixgrove/images/deep.py
      - pixgrove/images/downloads.py
      - pixgrove/images/file_names.py
      - pixgrove/images/formats.py
      - pixgrove/images/idx.py
      - pixgrove/images/ingest.py
      - pixgrove/images/inventory.py
      - pixgrove/images/labels_table.py
      - pixgrove/images/layout.py
      - pixgrove/images/params.py
      - pixgrove/images/sources.py
      - pixgrove/images/splits.py
      - pixgrove/images/store.py
      - pixgrove/images/summary.py
      - pixgrove/images/table_cells.py
      - pixgrove/images/table_columns.py
      - pixgrove/images/walk.py
      - pixgrove/labels.py
      - pixgrove/parallel.py
      - pixgrove/progress.py
      - pixgrove/project/cluster.py
      - pixgrove/project/code.py
      - pixgrove/project/params.py
      - pixgrove/project/parquet.py
      - pixgrove/project/paths.py
      - pixgrove/project/records.py
      - pixgrove/project/spreadsheets.py
      - pixgrove/project/stage.py
      - pixgrove/project/timing.py
      - pixgrove/schema.py
    params:
      - seed
      - data
    outs:
      # The manifest names each stored image by its hash, so later stages depend on it alone.
      - data/manifest.parquet
      - data/store
      - data/skipped.csv
      - data/unmatched.csv
    metrics:
      - metrics/ingest.json: {cache: false}

  train_cnn:
    cmd: python -m stages.train_cnn
    deps:
      - data/switches/cnn
      - data/manifest.parquet
      - stages/train_cnn.py
      - pixgrove/cache.py
      - pixgrove/classify/scores.py
      - pixgrove/errors.py
      - pixgrove/features/cnn/params.py
      - pixgrove/features/cnn/schedule.py
      - pixgrove/features/cnn/train.py
      - pixgrove/features/device.py
      - pixgrove/features/encoder.py
      - pixgrove/features/inference.py
      - pixgrove/features/networks/applying.py
      - pixgrove/features/networks/augment.py
      - pixgrove/features/networks/checkpoints.py
      - pixgrove/features/networks/convnet.py
      - pixgrove/features/networks/convolution.py
      - pixgrove/features/networks/muon.py
      - pixgrove/features/networks/objectives.py
      - pixgrove/features/networks/params.py
      - pixgrove/features/networks/training.py
      - pixgrove/images/store.py
      - pixgrove/kernels/compiling.py
      - pixgrove/kernels/floats.py
      - pixgrove/kernels/tile.py
      - pixgrove/kernels/winograd.py
      - pixgrove/labels.py
      - pixgrove/models.py
      - pixgrove/parallel.py
      - pixgrove/progress.py
      - pixgrove/project/code.py
      - pixgrove/project/collection.py
      - pixgrove/project/model_files.py
      - pixgrove/project/params.py
      - pixgrove/project/parquet.py
      - pixgrove/project/paths.py
      - pixgrove/project/records.py
      - pixgrove/project/spreadsheets.py
      - pixgrove/project/stage.py
      - pixgrove/project/timing.py
      - pixgrove/schema.py
    params:
      - seed
      - cnn
    outs:
      - data/models/cnn
    metrics:
      - metrics/train_cnn.json: {cache: false}
    plots:
      - plots/cnn/training.csv: {cache: false, x: epoch, y: val_accuracy}

  hog_bow:
    cmd: python -m stages.hog_bow
    deps:
      - data/switches/hog_bow
      - data/manifest.parquet
      - stages/hog_bow.py
      - pixgrove/cache.py
      - pixgrove/classify/knn.py
      - pixgrove/classify/scores.py
      - pixgrove/errors.py
      - pixgrove/features/encoder.py
      - pixgrove/features/hog_bow/encoder.py
      - pixgrove/features/hog_bow/hog.py
      - pixgrove/features/hog_bow/params.py
      - pixgrove/features/hog_bow/train.py
      - pixgrove/features/hog_bow/vote.py
      - pixgrove/features/hog_bow/words.py
      - pixgrove/images/store.py
      - pixgrove/kernels/compiling.py
      - pixgrove/kernels/extremes.py
      - pixgrove/kernels/integers.py
      - pixgrove/kernels/tile.py
      - pixgrove/labels.py
      - pixgrove/models.py
      - pixgrove/parallel.py
      - pixgrove/progress.py
      - pixgrove/project/code.py
      - pixgrove/project/collection.py
      - pixgrove/project/model_files.py
      - pixgrove/project/params.py
      - pixgrove/project/parquet.py
      - pixgrove/project/paths.py
      - pixgrove/project/records.py
      - pixgrove/project/spreadsheets.py
      - pixgrove/project/stage.py
      - pixgrove/project/timing.py
      - pixgrove/schema.py
      - pixgrove/structure/closeness.py
      - pixgrove/structure/kmeans.py
      - pixgrove/structure/neighbours.py
      - pixgrove/structure/pca.py
    params:
      - seed
      - hog_bow
    outs:
      - data/models/hog_bow
      - plots/hog_bow/vote
    metrics:
      - metrics/hog_bow.json: {cache: false}

  deepcluster:
    cmd: python -m stages.deepcluster
    deps:
      - data/switches/deepcluster
      - data/manifest.parquet
      - stages/deepcluster.py
      - pixgrove/cache.py
      - pixgrove/classify/duels.py
      - pixgrove/classify/fitting.py
      - pixgrove/classify/forest.py
      - pixgrove/classify/knn.py
      - pixgrove/classify/logistic.py
      - pixgrove/classify/params.py
      - pixgrove/classify/predicting.py
      - pixgrove/classify/scores.py
      - pixgrove/classify/svm.py
      - pixgrove/errors.py
      - pixgrove/features/deepcluster/clustering.py
      - pixgrove/features/deepcluster/evaluation.py
      - pixgrove/features/deepcluster/loops.py
      - pixgrove/features/deepcluster/online.py
      - pixgrove/features/deepcluster/params.py
      - pixgrove/features/deepcluster/train.py
      - pixgrove/features/device.py
      - pixgrove/features/encoder.py
      - pixgrove/features/inference.py
      - pixgrove/features/networks/applying.py
      - pixgrove/features/networks/augment.py
      - pixgrove/features/networks/checkpoints.py
      - pixgrove/features/networks/convnet.py
      - pixgrove/features/networks/convolution.py
      - pixgrove/features/networks/muon.py
      - pixgrove/features/networks/objectives.py
      - pixgrove/features/networks/params.py
      - pixgrove/features/networks/training.py
      - pixgrove/images/store.py
      - pixgrove/kernels/compiling.py
      - pixgrove/kernels/extremes.py
      - pixgrove/kernels/floats.py
      - pixgrove/kernels/integers.py
      - pixgrove/kernels/tile.py
      - pixgrove/kernels/winograd.py
      - pixgrove/labels.py
      - pixgrove/models.py
      - pixgrove/parallel.py
      - pixgrove/progress.py
      - pixgrove/project/code.py
      - pixgrove/project/collection.py
      - pixgrove/project/model_files.py
      - pixgrove/project/params.py
      - pixgrove/project/parquet.py
      - pixgrove/project/paths.py
      - pixgrove/project/records.py
      - pixgrove/project/spreadsheets.py
      - pixgrove/project/stage.py
      - pixgrove/project/timing.py
      - pixgrove/schema.py
      - pixgrove/structure/agreement.py
      - pixgrove/structure/closeness.py
      - pixgrove/structure/kmeans.py
      - pixgrove/structure/neighbours.py
      - pixgrove/structure/pca.py
      - pixgrove/structure/scaling.py
      - pixgrove/structure/spectral.py
    params:
      - seed
      - deepcluster
    outs:
      - data/models/deepcluster
    metrics:
      - metrics/deepcluster.json: {cache: false}
    plots:
      - plots/deepcluster/training.csv: {cache: false, x: epoch, y: nmi_with_previous}

  embed:
    foreach: ${features}
    do:
      cmd: python -m stages.embed ${item}
      deps:
        # The model holds a hash of the code that applies it, which differs by feature set.
        - data/models/${item}
        - data/manifest.parquet
        - stages/embed.py
        - pixgrove/cache.py
        - pixgrove/errors.py
        - pixgrove/features/catalogue.py
        - pixgrove/features/encoder.py
        - pixgrove/images/store.py
        - pixgrove/labels.py
        - pixgrove/models.py
        - pixgrove/parallel.py
        - pixgrove/progress.py
        - pixgrove/project/cluster.py
        - pixgrove/project/code.py
        - pixgrove/project/collection.py
        - pixgrove/project/embedding.py
        - pixgrove/project/model_files.py
        - pixgrove/project/params.py
        - pixgrove/project/parquet.py
        - pixgrove/project/paths.py
        - pixgrove/project/records.py
        - pixgrove/project/stage.py
        - pixgrove/project/timing.py
        - pixgrove/schema.py
      params:
        - ${item}
      outs:
        - data/embeddings/${item}.parquet
      metrics:
        - metrics/${item}/embed.json: {cache: false}

  pca:
    foreach: ${features}
    do:
      cmd: python -m stages.pca ${item}
      deps:
        - data/embeddings/${item}.parquet
        - stages/pca.py
        - pixgrove/errors.py
        - pixgrove/labels.py
        - pixgrove/parallel.py
        - pixgrove/project/params.py
        - pixgrove/project/parquet.py
        - pixgrove/project/paths.py
        - pixgrove/project/records.py
        - pixgrove/project/spreadsheets.py
        - pixgrove/project/stage.py
        - pixgrove/project/timing.py
        - pixgrove/schema.py
        - pixgrove/structure/pca.py
        - pixgrove/structure/pca_params.py
        - pixgrove/structure/scaling.py
      params:
        - pca
      outs:
        - data/analysis/${item}/pca.parquet
      metrics:
        - metrics/${item}/pca.json: {cache: false}
      plots:
        - plots/${item}/explained_variance.csv: {cache: false, x: components, y: explained_variance}

  dendrogram:
    foreach: ${features}
    do:
      cmd: python -m stages.dendrogram ${item}
      deps:
        - data/embeddings/${item}.parquet
        - data/manifest.parquet
        - stages/dendrogram.py
        - pixgrove/errors.py
        - pixgrove/labels.py
        - pixgrove/parallel.py
        - pixgrove/project/params.py
        - pixgrove/project/parquet.py
        - pixgrove/project/paths.py
        - pixgrove/project/records.py
        - pixgrove/project/spreadsheets.py
        - pixgrove/project/stage.py
        - pixgrove/project/timing.py
        - pixgrove/schema.py
        - pixgrove/structure/meanings.py
        - pixgrove/structure/scaling.py
        - pixgrove/structure/ward.py
        - pixgrove/structure/ward_params.py
      params:
        - dendrogram
      outs:
        - data/analysis/${item}/levels.parquet
        - plots/${item}/dendrogram
      metrics:
        - metrics/${item}/dendrogram.json: {cache: false}

  kmeans_grid:
    foreach: ${features}
    do:
      cmd: python -m stages.kmeans_grid ${item}
      deps:
        - data/analysis/${item}/pca.parquet
        - data/analysis/${item}/levels.parquet
        - stages/kmeans_grid.py
        - pixgrove/cache.py
        - pixgrove/errors.py
        - pixgrove/kernels/compiling.py
        - pixgrove/kernels/extremes.py
        - pixgrove/kernels/integers.py
        - pixgrove/kernels/tile.py
        - pixgrove/labels.py
        - pixgrove/parallel.py
        - pixgrove/progress.py
        - pixgrove/project/params.py
        - pixgrove/project/parquet.py
        - pixgrove/project/paths.py
        - pixgrove/project/records.py
        - pixgrove/project/spreadsheets.py
        - pixgrove/project/stage.py
        - pixgrove/project/timing.py
        - pixgrove/schema.py
        - pixgrove/structure/agreement.py
        - pixgrove/structure/closeness.py
        - pixgrove/structure/grid.py
        - pixgrove/structure/grid_params.py
        - pixgrove/structure/kmeans.py
        - pixgrove/structure/levels.py
      params:
        - seed
        - kmeans_grid
      outs:
        - data/analysis/${item}/clusters.parquet
        - plots/${item}/kmeans
      metrics:
        - metrics/${item}/kmeans.json: {cache: false}
      plots:
        - plots/${item}/kmeans_variance.csv: {cache: false, x: k, y: within_cluster_variance}

  compare_classifiers:
    foreach: ${features}
    do:
      cmd: python -m stages.compare_classifiers ${item}
      deps:
        - data/embeddings/${item}.parquet
        - data/analysis/${item}/levels.parquet
        - stages/compare_classifiers.py
        - pixgrove/cache.py
        - pixgrove/classify/comparison.py
        - pixgrove/classify/duels.py
        - pixgrove/classify/fitting.py
        - pixgrove/classify/folds.py
        - pixgrove/classify/forest.py
        - pixgrove/classify/knn.py
        - pixgrove/classify/logistic.py
        - pixgrove/classify/params.py
        - pixgrove/classify/predicting.py
        - pixgrove/classify/resampling.py
        - pixgrove/classify/results.py
        - pixgrove/classify/scores.py
        - pixgrove/classify/significance.py
        - pixgrove/classify/svm.py
        - pixgrove/errors.py
        - pixgrove/kernels/compiling.py
        - pixgrove/kernels/extremes.py
        - pixgrove/kernels/integers.py
        - pixgrove/kernels/tile.py
        - pixgrove/labels.py
        - pixgrove/models.py
        - pixgrove/parallel.py
        - pixgrove/progress.py
        - pixgrove/project/model_files.py
        - pixgrove/project/params.py
        - pixgrove/project/parquet.py
        - pixgrove/project/paths.py
        - pixgrove/project/records.py
        - pixgrove/project/spreadsheets.py
        - pixgrove/project/stage.py
        - pixgrove/project/timing.py
        - pixgrove/schema.py
        - pixgrove/structure/closeness.py
        - pixgrove/structure/levels.py
        - pixgrove/structure/neighbours.py
        - pixgrove/structure/pca.py
        - pixgrove/structure/scaling.py
      params:
        - seed
        - compare_classifiers
      outs:
        - data/analysis/${item}/classifier
        - plots/${item}/classifiers
      metrics:
        - metrics/${item}/classifiers.json: {cache: false}
      plots:
        - plots/${item}/confusion.csv:
            {cache: false, template: confusion_shares, x: predicted, y: actual}

  groups:
    cmd: python -m stages.groups ${features[0]}
    deps:
      - data/embeddings/${features[0]}.parquet
      - stages/groups.py
      - pixgrove/cache.py
      - pixgrove/errors.py
      - pixgrove/kernels/compiling.py
      - pixgrove/kernels/extremes.py
      - pixgrove/kernels/integers.py
      - pixgrove/kernels/tile.py
      - pixgrove/labels.py
      - pixgrove/parallel.py
      - pixgrove/progress.py
      - pixgrove/project/params.py
      - pixgrove/project/parquet.py
      - pixgrove/project/paths.py
      - pixgrove/project/records.py
      - pixgrove/project/spreadsheets.py
      - pixgrove/project/stage.py
      - pixgrove/project/timing.py
      - pixgrove/schema.py
      - pixgrove/structure/agreement.py
      - pixgrove/structure/closeness.py
      - pixgrove/structure/group_tables.py
      - pixgrove/structure/groups.py
      - pixgrove/structure/groups_params.py
      - pixgrove/structure/index.py
      - pixgrove/structure/kmeans.py
      - pixgrove/structure/merging.py
      - pixgrove/structure/neighbour_graph.py
      - pixgrove/structure/neighbours.py
      - pixgrove/structure/scaling.py
      - pixgrove/structure/ward.py
      - pixgrove/structure/ward_params.py
    params:
      - seed
      - groups
    outs:
      - data/groups.csv
      - plots/groups/tables
    metrics:
      - metrics/groups.json: {cache: false}

  audit:
    cmd: python -m stages.audit ${features[0]}
    deps:
      - data/embeddings/${features[0]}.parquet
      - data/manifest.parquet
      - stages/audit.py
      - pixgrove/audit/alignment.py
      - pixgrove/audit/duplicates.py
      - pixgrove/audit/findings.py
      - pixgrove/audit/outliers.py
      - pixgrove/audit/params.py
      - pixgrove/audit/pictures.py
      - pixgrove/audit/quality.py
      - pixgrove/audit/suspects.py
      - pixgrove/cache.py
      - pixgrove/classify/folds.py
      - pixgrove/classify/logistic.py
      - pixgrove/errors.py
      - pixgrove/images/store.py
      - pixgrove/kernels/compiling.py
      - pixgrove/kernels/extremes.py
      - pixgrove/kernels/integers.py
      - pixgrove/kernels/tile.py
      - pixgrove/labels.py
      - pixgrove/parallel.py
      - pixgrove/progress.py
      - pixgrove/project/code.py
      - pixgrove/project/collection.py
      - pixgrove/project/params.py
      - pixgrove/project/parquet.py
      - pixgrove/project/paths.py
      - pixgrove/project/records.py
      - pixgrove/project/spreadsheets.py
      - pixgrove/project/stage.py
      - pixgrove/project/timing.py
      - pixgrove/schema.py
      - pixgrove/structure/closeness.py
      - pixgrove/structure/index.py
      - pixgrove/structure/kmeans.py
      - pixgrove/structure/neighbour_graph.py
      - pixgrove/structure/neighbours.py
      - pixgrove/structure/pca.py
      - pixgrove/structure/scaling.py
    params:
      - seed
      - audit
    outs:
      - data/findings
    metrics:
      - metrics/audit.json: {cache: false}

  leak_effect:
    cmd: python -m stages.leak_effect ${features[0]}
    deps:
      - data/findings
      - plots/${features[0]}/classifiers
      - stages/leak_effect.py
      - pixgrove/audit/leak_effect.py
      - pixgrove/errors.py
      - pixgrove/labels.py
      - pixgrove/project/parquet.py
      - pixgrove/project/paths.py
      - pixgrove/project/records.py
      - pixgrove/project/spreadsheets.py
      - pixgrove/project/stage.py
      - pixgrove/project/timing.py
    metrics:
      - metrics/leak_effect.json: {cache: false}

  map:
    cmd: python -m stages.map ${features[0]}
    deps:
      - data/embeddings/${features[0]}.parquet
      - data/manifest.parquet
      - stages/map.py
      - pixgrove/cache.py
      - pixgrove/errors.py
      - pixgrove/images/store.py
      - pixgrove/kernels/compiling.py
      - pixgrove/kernels/extremes.py
      - pixgrove/kernels/integers.py
      - pixgrove/kernels/tile.py
      - pixgrove/labels.py
      - pixgrove/parallel.py
      - pixgrove/progress.py
      - pixgrove/project/code.py
      - pixgrove/project/collection.py
      - pixgrove/project/params.py
      - pixgrove/project/parquet.py
      - pixgrove/project/paths.py
      - pixgrove/project/records.py
      - pixgrove/project/stage.py
      - pixgrove/project/timing.py
      - pixgrove/report/map.py
      - pixgrove/report/map_params.py
      - pixgrove/report/thumbnails.py
      - pixgrove/schema.py
      - pixgrove/structure/closeness.py
      - pixgrove/structure/index.py
      - pixgrove/structure/kmeans.py
      - pixgrove/structure/neighbour_graph.py
      - pixgrove/structure/neighbours.py
      - pixgrove/structure/pca.py
    params:
      - seed
      - map
    outs:
      - data/map
    metrics:
      - metrics/map.json: {cache: false}

  figures:
    cmd: python -m stages.figures
    deps:
      - data/manifest.parquet
      - data/models/hog_bow
      - plots/cnn/training.csv
      - plots/deepcluster/training.csv
      - stages/figures.py
      - pixgrove/cache.py
      - pixgrove/errors.py
      - pixgrove/images/store.py
      - pixgrove/labels.py
      - pixgrove/models.py
      - pixgrove/parallel.py
      - pixgrove/progress.py
      - pixgrove/project/code.py
      - pixgrove/project/collection.py
      - pixgrove/project/model_files.py
      - pixgrove/project/params.py
      - pixgrove/project/parquet.py
      - pixgrove/project/paths.py
      - pixgrove/project/records.py
      - pixgrove/project/spreadsheets.py
      - pixgrove/project/stage.py
      - pixgrove/project/timing.py
      - pixgrove/report/collection_figures.py
      - pixgrove/report/style.py
      - pixgrove/report/training_figures.py
      - pixgrove/schema.py
    params:
      - seed
    outs:
      - plots/pictures
    plots:
      - plots/figures: {cache: false}

  feature_figures:
    foreach: ${features}
    do:
      cmd: python -m stages.feature_figures ${item}
      deps:
        - data/analysis/${item}/pca.parquet
        - plots/${item}/explained_variance.csv
        - plots/${item}/dendrogram
        - plots/${item}/kmeans
        - plots/${item}/kmeans_variance.csv
        - plots/${item}/classifiers
        - plots/${item}/confusion.csv
        - stages/feature_figures.py
        - pixgrove/errors.py
        - pixgrove/labels.py
        - pixgrove/project/parquet.py
        - pixgrove/project/paths.py
        - pixgrove/project/records.py
        - pixgrove/project/spreadsheets.py
        - pixgrove/project/stage.py
        - pixgrove/project/timing.py
        - pixgrove/report/classifier_figures.py
        - pixgrove/report/heatmap.py
        - pixgrove/report/structure_figures.py
        - pixgrove/report/style.py
        - pixgrove/report/tree_figures.py
      plots:
        - plots/${item}/figures: {cache: false}

  study:
    foreach: ${studies}
    do:
      cmd: python -m stages.${item}
      deps:
        # Holds a hash of the study's code, and the other blocks of params that it reads.
        - data/switches/${item}
        - data/manifest.parquet
      params:
        - seed
        - ${item}
      outs:
        - plots/${item}/tables
      metrics:
        - metrics/${item}.json: {cache: false}

  study_figures:
    foreach: ${studies}
    do:
      cmd: python -m stages.study_figures ${item}
      deps:
        - plots/${item}/tables
        - stages/study_figures.py
        - pixgrove/errors.py
        - pixgrove/labels.py
        - pixgrove/project/parquet.py
        - pixgrove/project/paths.py
        - pixgrove/project/records.py
        - pixgrove/project/spreadsheets.py
        - pixgrove/project/stage.py
        - pixgrove/project/timing.py
        - pixgrove/report/classifier_figures.py
        - pixgrove/report/heatmap.py
        - pixgrove/report/study_figures.py
        - pixgrove/report/style.py
      plots:
        - plots/${item}/figures: {cache: false}

  report:
    cmd: python -m stages.report
    deps:
      - data/manifest.parquet
      - data/skipped.csv
      - data/unmatched.csv
      - data/groups.csv
      - data/findings
      - data/map
      - metrics
      - plots
      - pixgrove/report/page/assets
      - stages/report.py
      - pixgrove/audit/leak_effect.py
      - pixgrove/cache.py
      - pixgrove/errors.py
      - pixgrove/images/layout.py
      - pixgrove/images/params.py
      - pixgrove/images/store.py
      - pixgrove/labels.py
      - pixgrove/parallel.py
      - pixgrove/progress.py
      - pixgrove/project/code.py
      - pixgrove/project/collection.py
      - pixgrove/project/params.py
      - pixgrove/project/parquet.py
      - pixgrove/project/paths.py
      - pixgrove/project/records.py
      - pixgrove/project/results.py
      - pixgrove/project/spreadsheets.py
      - pixgrove/project/stage.py
      - pixgrove/project/timing.py
      - pixgrove/report/page/audit_section.py
      - pixgrove/report/page/blocks.py
      - pixgrove/report/page/charts.py
      - pixgrove/report/page/collection_sections.py
      - pixgrove/report/page/confusion.py
      - pixgrove/report/page/image_data.py
      - pixgrove/report/page/model_sections.py
      - pixgrove/report/page/results.py
      - pixgrove/report/page/summary.py
      - pixgrove/report/page/writing.py
      - pixgrove/report/thumbnails.py
      - pixgrove/schema.py
    params:
      - params.yaml:  # the page shows them all
    outs:
      - report
