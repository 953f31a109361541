name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1" # each Monday
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    # .ci/run installs Debian's browsers, which Ubuntu has only as snaps.
    container: golang:1.26-trixie
    timeout-minutes: 90
    env:
      GOTOOLCHAIN: auto # the image forbids the newer Go that the linter needs
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # .ci/released builds the releases
      - name: Let git read a clone that another user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  thorough:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: .ci/thorough 60
      - name: Keep the inputs that failed
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: fuzz-inputs
          path: "**/testdata/fuzz"
