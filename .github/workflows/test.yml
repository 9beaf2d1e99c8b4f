name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck

  test:
    name: ${{ matrix.os }}, Node ${{ matrix.node }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [26]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - name: The committed build is what this host would build
        run: node dist/axf.cjs build --check
      - run: node dist/axf.cjs doctor
      - name: The sandbox works here, so its tests are not skipped
        if: runner.os != 'Windows'
        run: node dist/axf.cjs run --sandbox repo status
      - run: npm test
      - name: Real shims, batch files and cmd.exe
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        run: node --import tsx test/wine/commands.ts
