# Copy to .github/workflows/. Replace OWNER/warplint@main with where you keep warplint, and set the repository variable
# WARPLINT_WHEEL to the URL of its wheel.
name: warplint

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: OWNER/warplint@main
        with:
          package: ${{ vars.WARPLINT_WHEEL }}
          changed-since: ${{ github.event.pull_request.base.sha }}
          sarif-file: warplint.sarif
          plan-file: warplint-plan.json
      # Code scanning takes a missing finding for a fixed one, so it gets only whole runs.
      - if: ${{ !cancelled() && github.event_name == 'push' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: warplint.sarif
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: warplint-plan
          path: warplint-plan.json

  # Builds and runs the code, so it is kept from pull requests of forks.
  verify:
    needs: lint
    if: ${{ !cancelled() && needs.lint.result == 'failure' && !github.event.pull_request.head.repo.fork }}
    runs-on: [self-hosted, linux] # Add the label of your GPU runners.
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: warplint-plan
      - run: |
          python3 -m venv "$RUNNER_TEMP/warplint"
          "$RUNNER_TEMP/warplint/bin/pip" install "$WARPLINT_WHEEL"
          "$RUNNER_TEMP/warplint/bin/warplint-verify" --plan warplint-plan.json
        env:
          WARPLINT_WHEEL: ${{ vars.WARPLINT_WHEEL }}
