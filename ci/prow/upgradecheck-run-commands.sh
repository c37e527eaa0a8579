#!/bin/bash
set -euo pipefail

if [[ -f "${SHARED_DIR}/proxy-conf.sh" ]]; then
  # shellcheck source=/dev/null
  source "${SHARED_DIR}/proxy-conf.sh"
fi
targets="${OPENSHIFT_UPGRADE_RELEASE_IMAGE_OVERRIDE:-}"
if [[ -f "${SHARED_DIR}/override-upgrade" ]]; then
  targets=$(<"${SHARED_DIR}/override-upgrade")
fi
read -ra further <<<"${UPGRADECHECK_ARGS:-}"

# With exec, Prow's signals reach upgradecheck itself, which undoes its faults and writes its reports however many it gets.
exec upgradecheck run-upgrade "${TEST_UPGRADE_SUITE:-all}" --to-image "${targets}" --options "${TEST_UPGRADE_OPTIONS:-}" \
  --junit-dir "${ARTIFACT_DIR}/junit" -o "${ARTIFACT_DIR}/e2e.log" --intervals --yes --no-logs "${further[@]}"
