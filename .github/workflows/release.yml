name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - name: Keep line endings, since tests compare bytes
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Run the quick suite
        run: python start.py test --numprocesses auto --dist worksteal -rfEs
        env:
          PYTHONUTF8: "1" # Tests write their small files in the default encoding.

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux build needs a glibc at least as new as the one that it was made with.
          - { os: ubuntu-22.04, name: linux-x64, python: sudo -E .venv/bin/python }
          - { os: windows-2022, name: windows-x64, python: .venv/Scripts/python }
          - { os: macos-15, name: macos-arm64, python: .venv/bin/python }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(python -c 'import glimmer_desktop as app; print(app.__version__, end="")')"
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Build
        run: python packaging/build.py
      - name: Install and run what was built
        run: ${{ matrix.python }} -m pytest -m slow -rs tests/packaging
        env:
          GLIMMER_DESKTOP_DIST: dist
      - name: Name the single file after its system
        run: |
          suffix=${{ runner.os == 'Windows' && '.exe' || '' }}
          mv "dist/glimmer-desktop$suffix" "dist/glimmer-desktop-${{ matrix.name }}$suffix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/
          compression-level: 0
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        run: |
          sha256sum glimmer-desktop* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes glimmer-desktop* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
