name: Test

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest  # it has chromium, in which the tests open the report
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
      - uses: actions/cache@v5
        with:
          path: ~/.cache/huggingface
          key: weights-${{ hashFiles('params.yaml') }}
          restore-keys: weights-
      - run: make test
