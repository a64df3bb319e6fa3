name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      matrix:
        include:
          # A program runs only with a C library as new as the one that it was built with.
          - { os: ubuntu-24.04, container: "rust:bookworm", target: x86_64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup default stable
      - run: scripts/archive ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.target }}
          path: target/archives/stormo-*.*
          if-no-files-found: error

  # One abi3 wheel for each system serves every Python from 3.11 on.
  wheel:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          rust-toolchain: stable
          args: --release --out target/wheels
      - name: Install it
        run: |
          python -m pip install target/wheels/*.whl
          stormo --version
          python -c "import stormo; print(stormo.Scene('starlings'))"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.target }}
          path: target/wheels/*.whl
          if-no-files-found: error

  release:
    needs: [archive, wheel]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes stormo-*
        env:
          GH_TOKEN: ${{ github.token }}

  # Pages takes a deploy only from the default branch, unless its environment is set up otherwise.
  page:
    needs: release
    runs-on: ubuntu-24.04
    permissions:
      actions: write
    steps:
      - run: gh workflow run page.yml --repo "$GITHUB_REPOSITORY" --field "ref=$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
