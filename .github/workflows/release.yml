name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: rustup target add "$TARGET"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools && echo CC=musl-gcc >> "$GITHUB_ENV"
      - run: cargo build --locked --release --target "$TARGET" --package shellsieve
      # The oracle needs Linux's namespaces.
      - if: runner.os == 'Linux'
        run: cargo build --locked --release --target "$TARGET" --package shellsieve-workbench
      - name: Try it, and pack it with its manual page and completions
        run: |
          name="shellsieve-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name"
          find "target/$TARGET/release" -maxdepth 1 -type f -name 'shellsieve*' ! -name '*.d' -exec cp {} "$name" ';'
          test "$("$name/shellsieve" --version)" = "shellsieve ${GITHUB_REF_NAME#v}"
          "$name/shellsieve" check ls
          if [ "$RUNNER_OS" = Linux ]; then file "$name/shellsieve" | grep -q static; fi
          "$name/shellsieve" man > "$name/shellsieve.1"
          for shell in bash zsh fish; do "$name/shellsieve" completions "$shell" > "$name/shellsieve.$shell"; done
          cp README.md LICENSE "$name"
          tar czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: "*.tar.gz"

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes -- *.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
