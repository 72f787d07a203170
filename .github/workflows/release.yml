name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  build:
    strategy:
      matrix:
        include:
          # The container decides which glibc the binary needs, so the runner can be as new as it likes.
          - { os: ubuntu-latest, container: "rust:bookworm", archive: x86_64-linux.tar.gz, binary: tabiya }
          - { os: ubuntu-24.04-arm, container: "rust:bookworm", archive: aarch64-linux.tar.gz, binary: tabiya }
          - { os: windows-latest, container: "", archive: x86_64-windows.zip, binary: tabiya.exe }
          - { os: macos-latest, container: "", archive: aarch64-macos.tar.gz, binary: tabiya }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      ARCHIVE: tabiya-${{ matrix.archive }}
      BINARY: ${{ matrix.binary }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable && rustup default stable && rustup component add llvm-tools
      - run: make
      - run: '"./$BINARY" bench'
      - run: scripts/archive.sh "$BINARY" "$ARCHIVE"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.ARCHIVE }}
          path: ${{ env.ARCHIVE }}

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" tabiya-* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
