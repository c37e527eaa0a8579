# For .github/workflows/. It needs a secret KUBECONFIG_DATA, and a runner that can reach the cluster.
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
    steps:
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - run: go install github.com/upgradecheck/upgradecheck/cmd/upgradecheck@latest
      - name: Upgrade
        env:
          KUBECONFIG: ${{ runner.temp }}/kubeconfig
          KUBECONFIG_DATA: ${{ secrets.KUBECONFIG_DATA }}
          TO: ${{ inputs.to }}
        # A cancelled job signals only the step's own process, hence the exec.
        # The artifacts are published, so they get no pod logs.
        run: |
          (umask 077 && printenv KUBECONFIG_DATA >"$KUBECONFIG")
          exec upgradecheck run --to "$TO" --timeout 5h --no-flakes --no-logs
      - if: always()
        run: upgradecheck summary "$ARTIFACT_DIR" -o markdown >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v5
        with:
          name: upgrade
          path: artifacts
