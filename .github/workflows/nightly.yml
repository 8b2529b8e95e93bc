name: Nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        target: [walker, planted, bytes, differential, policy]
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - uses: actions/cache/restore@v4
        with:
          path: fuzz/corpus/${{ matrix.target }}
          key: fuzz-${{ matrix.target }}-${{ github.run_id }}
          restore-keys: fuzz-${{ matrix.target }}-
      - run: cargo xtask fuzz-seeds
      - run: cargo fuzz run ${{ matrix.target }} -- -dict=fuzz/corpus/shell.dict -max_total_time=1200 -timeout=20
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: fuzz/corpus/${{ matrix.target }}
          key: fuzz-${{ matrix.target }}-${{ github.run_id }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: crash-${{ matrix.target }}
          path: fuzz/artifacts

  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
        with:
          oracle: true
      - run: cargo xtask round --seed "$GITHUB_RUN_ID" --count 130000 --shard ${{ matrix.shard }}/4
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: target/shards

  explore:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
        with:
          oracle: true
      # 1 means that it found something. Whether that is new is decided below.
      - run: cargo xtask explore --seed "1$GITHUB_RUN_ID" --budget 30m --shard ${{ matrix.shard }}/4 --out explored || test $? = 1
      - uses: actions/upload-artifact@v4
        with:
          name: explored-${{ matrix.shard }}
          path: explored

  round:
    needs: [shard, explore]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: target/shards
          merge-multiple: true
      - uses: actions/download-artifact@v4
        with:
          pattern: explored-*
          path: ${{ runner.temp }}/explored
      - uses: ./.github/actions/prepare
        with:
          oracle: true
      - run: cargo xtask merge
      - name: Fail on a new cause
        shell: bash
        run: cargo xtask news "$RUNNER_TEMP"/explored/*/findings.jsonl | tee -a "$GITHUB_STEP_SUMMARY"
      - name: Summarise
        if: ${{ !cancelled() }}
        run: |
          for round in reports/round-*; do latest=$round; done
          cat "$latest/README.md" >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: round
          path: |
            reports
            corpus/regressions
            snapshots/verdicts.tsv

  installs:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./.github/actions/prepare
      - run: cargo xtask installs

  agents:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: ./.github/actions/prepare
        with:
          oracle: true
      - run: cargo xtask e2e
