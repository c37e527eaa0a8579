#!/bin/sh
# Upgrades a plain lab one node at a time, the control plane first.
# It works on the lab alone, where an annotation stands in for kubeadm. For a real cluster, take upgrade-kubeadm.sh.
set -eu
version=${1:-1.34.3}
role="node-role.kubernetes.io/control-plane"

for node in $(kubectl get nodes -l $role -o name) $(kubectl get nodes -l "!$role" -o name); do
  kubectl drain "$node" --ignore-daemonsets --delete-emptydir-data --force --timeout "${DRAIN_TIMEOUT:-0s}"
  kubectl annotate --overwrite "$node" lab.upgradecheck.invalid/upgrade="$version"
  kubectl wait "$node" --for "jsonpath={.status.nodeInfo.kubeletVersion}=v$version" --timeout 10m
  kubectl wait "$node" --for condition=Ready --timeout 10m
  kubectl uncordon "$node"
done
