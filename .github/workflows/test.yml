name: test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    env:
      # GitHub's Linux image has Chrome on the PATH. Elsewhere the browser tests skip themselves.
      REQUIRE_BROWSER: ${{ matrix.os == 'ubuntu-latest' && '1' || '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install -e ".[dev]"
      - if: matrix.os == 'ubuntu-latest'
        run: ruff check . && ruff format --check . && mypy
      - run: python -m pytest -n 2
