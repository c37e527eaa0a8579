# For ci-operator/step-registry/upgradecheck/run/ in openshift/release, beside an OWNERS file.
ref:
  as: upgradecheck-run
  # An image that the job builds from ci/Containerfile.
  from: upgradecheck
  commands: upgradecheck-run-commands.sh
  timeout: 5h0m0s
  # The default of 15s would do for the reports, but leaves nothing for a slow node.
  grace_period: 2m0s
  env:
    - name: TEST_UPGRADE_SUITE
      default: all
      documentation: all adds the canary workloads; platform and none leave them out.
    - name: TEST_UPGRADE_OPTIONS
      default: ""
      documentation: abort-at=N or disrupt-reboot=graceful|force, as for openshift-tests.
    - name: UPGRADECHECK_ARGS
      default: ""
      documentation: Further flags, separated by spaces, such as --fault kill-cvo@request. --no-logs=false publishes the logs of failing pods.
  dependencies:
    - name: release:latest
      env: OPENSHIFT_UPGRADE_RELEASE_IMAGE_OVERRIDE
  resources:
    requests: {cpu: 300m, memory: 400Mi}
  documentation: |-
    Upgrades the cluster with upgradecheck, and writes junit that names the root cause of each failure.
    $SHARED_DIR/override-upgrade replaces the list of targets.
