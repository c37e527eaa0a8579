# For .github/workflows/. It needs a secret KUBECONFIG_DATA, a variable UPGRADECHECK_VERSION,
# an upgradecheck.yaml in the repository, and a runner that can reach the cluster.
name: upgrade
on:
  workflow_dispatch:
    inputs:
      to:
        description: The version to upgrade to, one of the cluster's available updates
        required: true
permissions:
  contents: read
concurrency: upgrade
jobs:
  upgrade:
    runs-on: ubuntu-latest
    timeout-minutes: 330
    env:
      ARTIFACT_DIR: artifacts
      TO: ${{ inputs.to }}
      # A fixed version, so that a new release never changes a verdict unasked.
      UPGRADECHECK_VERSION: ${{ vars.UPGRADECHECK_VERSION }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - run: go install "github.com/upgradecheck/upgradecheck/cmd/upgradecheck@${UPGRADECHECK_VERSION:?set it to a tag or a commit}"
      - name: Write the kubeconfig
        env:
          KUBECONFIG_DATA: ${{ secrets.KUBECONFIG_DATA }}
        run: |
          (umask 077 && printenv KUBECONFIG_DATA >"$RUNNER_TEMP/kubeconfig")
          echo "KUBECONFIG=$RUNNER_TEMP/kubeconfig" >>"$GITHUB_ENV"
      # The artifacts are published, so they get no pod logs.
      - name: Preflight
        run: upgradecheck preflight --to "$TO" --config upgradecheck.yaml --no-flakes --no-logs
      - name: Upgrade
        # A cancelled job signals only the step's own process, hence the exec.
        run: exec upgradecheck run --to "$TO" --config upgradecheck.yaml --timeout 5h --no-flakes --no-logs
      # This is the run's, or preflight's if that stopped the job.
      - if: always()
        run: cat "$ARTIFACT_DIR/upgrade-summary.md" >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v5
        with:
          name: upgrade
          path: artifacts
