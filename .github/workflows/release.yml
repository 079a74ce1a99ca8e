# A tag such as v0.1.0 drafts a release with a wheel, an archive and a .vsix for each platform.
# Started by hand, it only builds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, platform: linux-x64 }
          - { runner: ubuntu-24.04-arm, platform: linux-arm64 }
          - { runner: macos-15-intel, platform: darwin-x64 }
          - { runner: macos-15, platform: darwin-arm64 }
          - { runner: windows-2025, platform: win32-x64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: rustup default 1.95
      - if: runner.os == 'Windows'
        name: Do without the Visual C++ runtime
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >>"$GITHUB_ENV"
      - run: pip install maturin ziglang wheel
      - run: bash .ci/wheel dist
      - name: Pack the wheel's program as an archive and a .vsix
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          wheel unpack --dest target/wheel dist/*.whl
          folder=gglint-$PLATFORM
          mkdir "$folder"
          cp target/wheel/*/*.data/scripts/gglint* README.md LICENSE-* "$folder"
          program=$(find "$folder" -type f -name 'gglint*')
          chmod +x "$program"
          "$program" check --fail-on error examples
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$folder.zip" "$folder"
          else
            tar -czf "dist/$folder.tar.gz" "$folder"
          fi
          npm --prefix editors/vscode run package -- --binary "$program" --target "$PLATFORM"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          path: dist/
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Check that the tag names the version that was built
        run: ls "gglint-${GITHUB_REF_NAME#v}"-*.whl
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- gglint-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes gglint-* SHA256SUMS
