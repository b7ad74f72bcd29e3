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
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      # GitHub's Linux image has Chrome on the PATH. Elsewhere the browser tests skip themselves.
      REQUIRE_BROWSER: ${{ matrix.os == 'ubuntu-latest' && '1' || '' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install -e ".[dev]"
      - if: matrix.os == 'ubuntu-latest'
        run: ruff check . && ruff format --check . && mypy && lint-imports && python -m tests.tools.parts
      - run: python -m pytest -n 2

  # The tests above are offline, so their browser has no matplotlib. This runs every notebook with it, plots and all.
  plots-in-the-browser:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install -e ".[dev]"
      - run: python -m tests.benchmarks.browser plots
