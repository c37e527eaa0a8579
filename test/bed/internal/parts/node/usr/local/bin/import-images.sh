#!/bin/bash
# Imports the images of both releases, for the role that kind has put in the node's name.
set -euo pipefail

archives=(/bed/images/all/*.tar)
if [[ $HOSTNAME == *-control-plane* ]]; then
  archives+=(/bed/images/control-plane/*.tar)
fi
for archive in "${archives[@]}"; do
  ctr --namespace k8s.io images import "$archive"
done
