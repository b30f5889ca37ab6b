# Gates every pull request against the last good run of main. Copy it to .github/workflows/designs.yml,
# and set the four values under `env` and the key's name. ci.md, beside this file, explains it.
name: designs

on:
  pull_request:
    branches: [main]
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      accept:
        description: Make this run of main the baseline, without comparing it with the old one
        type: boolean
        default: false

env:
  MODEL: anthropic:claude-opus-5-5 # or the name of a variant in your pyproject.toml
  TASKS: "40"
  BUDGET: "60" # dollars a run
  FLOORS: critical=0.9 # separated by spaces
  STATE_BRANCH: dcb-baseline

# A run is never cancelled halfway, since its requests are paid for.
concurrency:
  group: designs-${{ github.ref }}

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    # This job runs a pull request's code, so it can write nothing.
    permissions:
      contents: read
      actions: read
      pull-requests: read
    outputs:
      packed: ${{ steps.pack.outputs.packed }}
    env:
      PULL_REQUEST: ${{ github.event.pull_request.number }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install
        run: |
          pip install -r requirements.txt  # which lists pytest-dcb
          pytest-dcb install-browser

      - name: Fetch what pull requests have paid for
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          numbers=$PULL_REQUEST
          if [ -z "$numbers" ]; then
            numbers=$(gh api "repos/$GITHUB_REPOSITORY/pulls?state=closed&base=main&sort=updated&direction=desc" \
              --jq 'map(select(.merged_at)) | .[:5] | reverse | .[].number')
          fi
          mkdir -p "$RUNNER_TEMP/store"
          for number in $numbers; do
            # A fork can give its artifact any name, so only runs of this repository's own branches count.
            run=$(gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=dcb-paid-$number&per_page=100" --jq '
              .artifacts
              | map(select(.expired == false and .workflow_run.head_repository_id == .workflow_run.repository_id))
              | max_by(.id) | .workflow_run.id // empty')
            if [ -n "$run" ]; then
              gh run download "$run" --repo "$GITHUB_REPOSITORY" --name "dcb-paid-$number" --dir "$RUNNER_TEMP/$number"
              tar -xf "$RUNNER_TEMP/$number/store.tar" -C "$RUNNER_TEMP/store"
            fi
          done

      - name: Fetch the baseline and what main has paid for
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          remote="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          # An outage fails here, and is not taken for a first run.
          found=$(git ls-remote "$remote" "refs/heads/$STATE_BRANCH")
          if [ -n "$found" ]; then
            git clone --quiet --depth=1 --branch="$STATE_BRANCH" "$remote" "$RUNNER_TEMP/state"
            cp -R "$RUNNER_TEMP/state/store/." "$RUNNER_TEMP/store"
          fi

      # The summary goes to the job's page by itself.
      - name: Score and gate
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          ACCEPT: ${{ inputs.accept && github.ref == 'refs/heads/main' }}
        run: |
          gate=()
          for floor in $FLOORS; do gate+=("--dcb-min=$floor"); done
          if [ -f "$RUNNER_TEMP/state/main.dcb" ] && [ "$ACCEPT" != true ]; then
            gate+=("--dcb-baseline=$RUNNER_TEMP/state/main.dcb")
          else
            echo "::warning::This run is compared with no baseline. Only the floors and broken designs can fail it."
          fi
          # A run that stops early cannot be a baseline, so main runs every task.
          if [ -n "$PULL_REQUEST" ]; then gate+=(--dcb-stop-early); fi
          out="$RUNNER_TEMP/out"
          pytest "--dcb-model=$MODEL" "--dcb-tasks=$TASKS" "--dcb-budget=$BUDGET" "--dcb-store=$RUNNER_TEMP/store" \
            "${gate[@]}" "--dcb-save=$out/run.dcb" "--dcb-report=$out/report.html" "--junitxml=$out/junit.xml"

      - name: Explain a missing key
        if: failure() && github.event.pull_request.head.repo.fork
        run: echo "::notice::Forks get no API key. If this change needs new designs, a maintainer must push it to a branch here."

      - name: Chart the history
        if: always()
        run: |
          shopt -s nullglob
          runs=("$RUNNER_TEMP"/state/runs/*.dcb "$RUNNER_TEMP"/out/*.dcb)
          if [ "${#runs[@]}" -gt 1 ]; then pytest-dcb history "${runs[@]}" "--report=$RUNNER_TEMP/out/history.html"; fi
        continue-on-error: true

      - name: Pack paid results, whatever the verdict
        id: pack
        if: always()
        run: |
          if [ -f "$RUNNER_TEMP/store/.gitignore" ]; then
            pytest-dcb store prune "--store=$RUNNER_TEMP/store"
            tar -cf "$RUNNER_TEMP/store.tar" -C "$RUNNER_TEMP/store" --exclude=./locks .
            echo packed=true >> "$GITHUB_OUTPUT"
          fi
      - name: Upload paid results
        if: always() && steps.pack.outputs.packed
        uses: actions/upload-artifact@v4
        with:
          name: dcb-paid-${{ github.event.pull_request.number || 'main' }}
          path: ${{ runner.temp }}/store.tar
          overwrite: true
      - name: Upload the run and its report
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: designs
          path: ${{ runner.temp }}/out/
          overwrite: true

  # The only job that can write. It runs for main alone, and runs none of the project's code.
  keep:
    needs: gate
    if: always() && github.event_name != 'pull_request' && github.ref == 'refs/heads/main' && needs.gate.outputs.packed
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: ${{ runner.temp }}/artifacts
          merge-multiple: true
      - name: Keep paid results, and a run that passed as the baseline
        env:
          GH_TOKEN: ${{ github.token }}
          RESULT: ${{ needs.gate.result }}
        run: |
          gh auth setup-git
          remote="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          before=$(git ls-remote "$remote" "refs/heads/$STATE_BRANCH" | cut -f1)
          if [ -n "$before" ]; then
            git clone --quiet --depth=1 --branch="$STATE_BRANCH" "$remote" "$RUNNER_TEMP/kept"
          else
            git init --quiet "$RUNNER_TEMP/kept"
          fi
          cd "$RUNNER_TEMP/kept"
          mkdir -p store runs
          tar -xf "$RUNNER_TEMP/artifacts/store.tar" -C store
          if [ "$RESULT" = success ]; then
            # Ids only grow, so an old workflow run that is repeated does not replace a newer baseline.
            cp "$RUNNER_TEMP/artifacts/run.dcb" "runs/$(printf %015d "$GITHUB_RUN_ID").dcb"
            runs=(runs/*.dcb)
            cp "${runs[-1]}" main.dcb
            printf '%s\n' "${runs[@]}" | head -n -20 | xargs -r rm
          fi
          # One commit with no parent, so that the branch holds no old files.
          git add --force --all
          commit=$(git -c user.name=designs -c user.email=designs@users.noreply.github.com \
            commit-tree -m "The baseline and paid results after $GITHUB_SHA" "$(git write-tree)")
          git push --quiet "--force-with-lease=refs/heads/$STATE_BRANCH:$before" "$remote" "$commit:refs/heads/$STATE_BRANCH"
