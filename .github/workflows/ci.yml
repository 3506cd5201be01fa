name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    # Ubuntu ships Chromium only as a snap.
    container: debian:12
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run
