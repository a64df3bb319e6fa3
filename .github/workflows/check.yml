name: Check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - name: Use the oldest Rust that Stormo supports
        run: rustup default "$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)"
      - uses: Swatinem/rust-cache@v2
      - name: Let the full-disk tests mount a small filesystem
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # Metal on Apple's virtual GPU, and DirectX 12 on WARP.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup default stable
      - uses: Swatinem/rust-cache@v2
      - run: cargo build --profile quick --locked --all-targets
      - run: target/quick/stormo check
      - run: target/quick/stormo render fish --count 2k --seconds 1 --set predator.enabled=true --out fish.png
      - uses: actions/upload-artifact@v4
        with:
          name: picture-${{ matrix.os }}
          path: fish.png
          if-no-files-found: error
      - name: The kernels' tests
        run: >-
          cargo test --profile quick --locked --lib --test suite --
          gpu:: sim:: measure:: neighbors:: law:: rules:: measures:: obstacles:: gait:: waves::
