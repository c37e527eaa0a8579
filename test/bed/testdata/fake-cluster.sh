#!/bin/bash
# Stands in for each program that ci/upgrade-kubeadm.sh calls, by the name of the link to it.
# The cluster is the folder $CLUSTER. It has a folder for each node, with a file for each fact, and a log of changes.
set -eu

# change logs a change, unless the test has made that one fail.
change() {
  if [[ $* == "$(cat "$CLUSTER/fails" 2>/dev/null)" ]]; then
    echo "$* has failed" >&2
    exit 1
  fi
  echo "$*" >>"$CLUSTER/changes"
}

# The API refuses as many requests as the file "outage" has lines.
serve() {
  if [[ -s $CLUSTER/outage ]]; then
    sed -i.old 1d "$CLUSTER/outage"
    echo "connection refused" >&2
    exit 1
  fi
}

kubectl() {
  serve
  case "$*" in
  'get nodes --selector !'*) (cd "$CLUSTER" && echo worker-*) ;;
  'get nodes'*) (cd "$CLUSTER" && echo control-*) ;;
  'get node'*Ready*) echo "v$(<"$CLUSTER/$3/running") Ready=True" ;;
  'get node'*kubeletVersion*) echo "v$(<"$CLUSTER/$3/running")" ;;
  'get node'*unschedulable*) cat "$CLUSTER/$3/cordoned" 2>/dev/null || true ;;
  'get node'*annotations*) cat "$CLUSTER/$3/mark" 2>/dev/null || true ;;
  'get pod '*) echo "registry.k8s.io/kube-apiserver:v$(<"$CLUSTER/${3#kube-apiserver-}/server")" ;;
  'get pods'*) echo "kube-apiserver containerd://1 Ready=True" ;;
  'get --raw /readyz') echo ok ;;
  'get daemonset'*) echo deployment.apps/coredns ;;
  'rollout status'*) cat "$CLUSTER/rollout" 2>/dev/null || echo successfully rolled out ;;
  'annotate --overwrite'*) echo marked >"$CLUSTER/$4/mark" ;;
  annotate*-) rm "$CLUSTER/$3/mark" ;;
  drain*)
    echo true >"$CLUSTER/$2/cordoned"
    change "$2 drain"
    ;;
  uncordon*)
    change "$2 uncordon"
    rm -f "$CLUSTER/$2/cordoned"
    ;;
  *)
    echo "the fake does not know: kubectl $*" >&2
    exit 1
    ;;
  esac
}

case "${0##*/} $*" in
kubectl*)
  [[ $1 != --request-timeout ]] || shift 2
  [[ $1 != --namespace ]] || shift 2
  kubectl "$@"
  ;;
on-node*) NODE=$1 exec "${@:2}" ;;
'id -u') echo "${NODE_USER:-0}" ;;
install-program*)
  change "$NODE install $1"
  # As apt does, it reads its input.
  cat >/dev/null
  echo "$2" >"$CLUSTER/$NODE/$1"
  ;;
'kubeadm version'*) echo "v$(<"$CLUSTER/$NODE/kubeadm")" ;;
'kubeadm upgrade'*)
  change "$NODE kubeadm $2"
  cp "$CLUSTER/$NODE/kubeadm" "$CLUSTER/$NODE/server"
  ;;
'kubelet --version') echo "Kubernetes v$(<"$CLUSTER/$NODE/kubelet")" ;;
'systemctl restart kubelet')
  change "$NODE restart"
  cp "$CLUSTER/$NODE/kubelet" "$CLUSTER/$NODE/running"
  if [[ -e $CLUSTER/$NODE/outage-at-restart ]]; then
    mv "$CLUSTER/$NODE/outage-at-restart" "$CLUSTER/outage"
  fi
  ;;
esac
