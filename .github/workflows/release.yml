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
      - if: matrix.container != ''
        run: apt-get update && apt-get install -y python3-venv
      - run: scripts/package.sh python c
      - run: tar -czf "${ARCHIVE%%.*}-c.tar.gz" -C dist c && mv dist/*.whl .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.ARCHIVE }}
          path: tabiya-*

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable && rustup default stable
      - run: scripts/package.sh npm site
      - run: tar -czf tabiya-site.tar.gz -C dist site && mv dist/*.tgz .
      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: tabiya-*

  publish:
    if: github.ref_type == 'tag'
    needs: [build, web]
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
