# Reruns what a change touches, and shows in the job's summary what it did to params and metrics.
name: Compare

on:
  pull_request:
    paths-ignore: ["**.md", "tests/**"]
  push:  # pull requests start from the cache that this leaves
    branches: [main, master]
    paths-ignore: ["**.md", "tests/**"]

permissions:
  contents: read

concurrency:
  group: compare-${{ github.ref }}
  cancel-in-progress: true

jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2  # a pull request is checked out as a merge, whose first parent is its base
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
      # For a remote, add its plugin to requirements.txt: dvc-s3, dvc-gs, dvc-azure or dvc-ssh.
      - run: pip install --requirement requirements.txt
      - uses: actions/cache@v5
        with:
          path: |
            .dvc/cache
            .cache
            ~/.cache/huggingface
          key: results-${{ github.sha }}
          restore-keys: results-
      # To fail on a drop, add to the command, for example:
      #   --max-drop metrics/pretrained/classifiers.json:best.test_accuracy=0.02
      - name: Compare
        run: |
          base=$(git rev-parse --verify --quiet HEAD^ || echo HEAD)
          python -m pixgrove.project.cli compare "$base"
        env:  # for an S3 remote; keys that can only read are enough
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
      # The report shows your images to all who can read this repository.
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
