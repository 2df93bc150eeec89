# Tests each change on three systems. A tag such as v1.2.0 also gets a release with their binaries.
name: CI
on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: cargo test --locked

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v7
      - name: Check that the tag is the package's version
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes

  binary:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        # A binary needs the glibc that it was built with, so Linux is an old one.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - run: cargo build --locked --release
      - name: Try the binary, and pack it
        run: |
          binary=target/release/relsite
          if [ "$RUNNER_OS" = Windows ]; then binary=$binary.exe; fi
          "$binary" check --strict
          .ci/package "$binary" "$(rustc --print host-tuple)" target/dist
      - run: gh release upload "$GITHUB_REF_NAME" target/dist/*.tgz --clobber
        env:
          GH_TOKEN: ${{ github.token }}
