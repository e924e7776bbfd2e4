name: Citation benchmark

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: citations-${{ github.ref }}
  cancel-in-progress: true

jobs:
  benchmark:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Install
        run: make install
      - name: Validate the bundled documents
        run: make bench-validate DATA=resources/sample/citations
      - name: Run the benchmark
        run: make bench-ci ARGS="--json --output citation-benchmark.json --fail-under 0.8"
      - name: Upload the result
        # A result below the gate is the one most worth reading.
        if: ${{ !cancelled() && hashFiles('citation-benchmark.json') != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: citation-benchmark
          path: citation-benchmark.json
