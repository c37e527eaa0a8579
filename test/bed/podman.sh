#!/bin/bash
# The podman that kind finds in the sandbox. It adds what the bed needs to the arguments of the real one.
set -euo pipefail

case ${1-} in
pull)
  echo "the bed has no registry, and no image ${*: -1}" >&2
  exit 1
  ;;
run)
  shift
  # A node gets none of the machine's kernel modules, and the machine may have none.
  mkdir -p /run/no-modules
  set -- run --volume "$BED_NODE_SHARE:/bed" "${@/#\/lib\/modules:/\/run\/no-modules:}"
  ;;
build)
  shift
  mapfile -t volumes <<<"$BED_BUILD_VOLUMES"
  set -- build --pull-never --network=none "${volumes[@]/#/--volume=}" "$@"
  ;;
esac
exec "$BED_PODMAN" "$@"
