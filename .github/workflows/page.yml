name: Page

on:
  workflow_dispatch:
    inputs:
      ref:
        description: The tag or the branch to publish
        required: true

permissions:
  contents: read
  pages: write
  id-token: write

jobs:
  page:
    runs-on: ubuntu-24.04
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ inputs.ref }}
      - run: rustup update stable && rustup default stable
      - run: scripts/test-web
      - uses: actions/upload-pages-artifact@v4
        with: { path: target/site }
      - id: deploy
        uses: actions/deploy-pages@v4
