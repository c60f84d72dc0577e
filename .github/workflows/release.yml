# Builds and checks the installer on each system. A tag such as v1.2.0 also drafts a release that holds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # Old ones, since a bundle runs on the system that built it and on later ones.
        system: [ubuntu-22.04, windows-2022, macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Compare the tag with the version
        if: github.ref_type == 'tag'
        run: grep --fixed-strings "__version__ = \"${GITHUB_REF_NAME#v}\"" app/quadrat/__init__.py
      - name: Install Qt's libraries and a screen
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends \
            desktop-file-utils fonts-dejavu-core libegl1 libgl1 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 \
            libxcb-shape0 libxkbcommon-x11-0 openbox xdotool xvfb
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Build and check the installer
        run: python packaging/build.py --check
      - name: Check the wheel
        run: |
          programs=bin
          if [ "$RUNNER_OS" = Windows ]; then programs=Scripts; fi
          "build/environment/$programs/python" packaging/check dist/*.whl
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          # The wheel is the same on every system, so only one of them hands it on.
          path: |
            dist/*
            ${{ runner.os != 'Linux' && '!dist/*.whl' || '' }}
          compression-level: 0
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sums=$(sha256sum -- *)
          echo "$sums" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Quadrat ${GITHUB_REF_NAME#v}" -- *
