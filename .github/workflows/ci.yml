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
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - name: Build the binary, try it, and pack it
        run: |
          target=$(rustc --print host-tuple)
          binary=target/$target/dist/relsite
          if [ "$RUNNER_OS" = Windows ]; then binary=$binary.exe; fi
          # A static binary runs whatever the C library of the user's system, and of this runner.
          if [ "$RUNNER_OS" = Linux ]; then export RUSTFLAGS="-C target-feature=+crt-static"; fi
          cargo build --locked --profile dist --target "$target"
          "$binary" check --strict
          .ci/package "$binary" "$target" target/packages
      - run: gh release upload "$GITHUB_REF_NAME" target/packages/*.tgz --clobber
        env:
          GH_TOKEN: ${{ github.token }}
