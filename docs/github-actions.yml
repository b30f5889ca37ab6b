# Gates every pull request against the last good run on main. Copy it to .github/workflows/designs.yml.
name: designs

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  designs:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install
        run: |
          pip install -r requirements.txt  # which lists pytest-dcb
          pytest-dcb install-browser

      - name: Restore paid results
        uses: actions/cache/restore@v4
        with:
          path: .dcb
          key: dcb-store-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: dcb-store-

      # On main, the run becomes the next baseline. A pull request with no baseline to restore fails, as it should.
      - name: Restore the baseline
        if: github.event_name == 'pull_request'
        uses: actions/cache/restore@v4
        with:
          path: main.dcb
          key: dcb-baseline-${{ github.event.pull_request.base.sha }}
          restore-keys: dcb-baseline-
          fail-on-cache-miss: true

      # The summary goes to the job's page by itself.
      - name: Score and gate
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GATE: ${{ github.event_name == 'pull_request' && '--dcb-baseline=main.dcb' || '--dcb-min=critical=0.9' }}
        run: >-
          pytest --dcb-model=production --dcb-tasks=24 --dcb-budget=40 "$GATE"
          --dcb-save=out/run.dcb --dcb-report=out/report.html --junitxml=out/junit.xml

      - name: Keep paid results, whatever the verdict
        if: always()
        uses: actions/cache/save@v4
        with:
          path: .dcb
          key: dcb-store-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Keep the report
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: designs
          path: out/

      - name: Promote the run
        if: github.event_name == 'push'
        run: cp out/run.dcb main.dcb
      - name: Keep the baseline
        if: github.event_name == 'push'
        uses: actions/cache/save@v4
        with:
          path: main.dcb
          key: dcb-baseline-${{ github.sha }}
