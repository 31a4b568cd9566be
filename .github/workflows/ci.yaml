name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      # As root, for the image's chroot and the Service's port 443.
      - run: |
          sudo git config --system --add safe.directory '*'
          sudo env "PATH=$PATH" "RUSTUP_HOME=$HOME/.rustup" .ci/run --without-third-party-data
