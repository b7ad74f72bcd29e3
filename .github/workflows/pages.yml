# Publishes the book and the browser edition. First choose Settings > Pages > Source: GitHub Actions.
name: pages
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - id: pages
        uses: actions/configure-pages@v6
      - run: python -m pip install ".[site]"
      # To publish the course week by week, set the variable THROUGH.
      - run: simgames site _site --url "$ADDRESS" ${THROUGH:+--through "$THROUGH"}
        env:
          ADDRESS: ${{ steps.pages.outputs.base_url }}
          THROUGH: ${{ vars.THROUGH }}
      - uses: actions/upload-pages-artifact@v5

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
