#!/bin/bash
# What the bed does to its cluster: plays.sh FUNCTION [ARG...]. The bed calls it in the sandbox, from the top of the checkout.
set -euo pipefail
: "${OLD:?is set by the bed}" "${NEW:?}" "${NODE_IMAGE:?}" "${POLLER_IMAGE:?}" "${UPGRADECHECK:?}"

control_plane=bed-control-plane
workers=(bed-worker bed-worker2)
# The nodes have no copy of the kernel's config to verify.
kubeadm_args=--ignore-preflight-errors=SystemVerification
# Kubernetes 1.33 takes this feature gate, and 1.34 exits at once.
removed_gate=--feature-gates=PodDisruptionConditions=true
scheduler_manifest=/etc/kubernetes/manifests/kube-scheduler.yaml
proxy_image=registry.k8s.io/kube-proxy
pod_logs=/var/log/pods
services=10.96.0.0/16
dns_service=10.96.0.10
played=$TMPDIR/played

create_cluster() {
  kind create cluster --name bed --image "$NODE_IMAGE" --config - <<END
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
nodes: [{role: control-plane}, {role: worker}, {role: worker}]
END
  kubectl wait nodes --all --for condition=Ready --timeout 5m
  kubectl apply --filename test/bed/workload.yaml
  load_poller_image
  await_steady
}

# The image holds only the binary under test.
load_poller_image() {
  tar --create --directory "$(dirname "$UPGRADECHECK")" "$(basename "$UPGRADECHECK")" |
    podman import --change "ENTRYPOINT [\"/$(basename "$UPGRADECHECK")\"]" - "$POLLER_IMAGE"
  podman save --output "$TMPDIR/poller.tar" "$POLLER_IMAGE"
  kind load image-archive --name bed "$TMPDIR/poller.tar"
  rm "$TMPDIR/poller.tar"
}

# cut_off drops what the pods of some nodes send to an address, for 20 s.
cut_off() {
  local rule="PREROUTING --table raw --destination $1 --jump DROP" node
  shift
  for node in "$@"; do
    podman exec "$node" sh -c "iptables --insert $rule && sleep 20 && iptables --delete $rule" &
  done
  for node in "$@"; do
    wait -n
  done
}

await_steady() {
  kubectl --namespace kube-system rollout status daemonset/kube-proxy deployment/coredns --timeout 5m
  kubectl --namespace shop rollout status deployment/till --timeout 5m
}

# upgrade is the script that users take. It passes over the nodes that are done.
upgrade() {
  ci/upgrade-kubeadm.sh --version "$NEW" --exec 'podman exec -i {}' --install test/bed/install.sh --kubeadm-args "$kubeadm_args" "$@"
}

upgrade_control_plane() {
  upgrade "$control_plane"
}

restart_kubelet() {
  local node=$1 version=$2
  podman exec -i "$node" sh -s kubelet "$version" <test/bed/install.sh
  podman exec "$node" systemctl restart kubelet
}

# upgrade_carelessly upgrades a worker, but neither waits for its kubelet nor uncordons it.
upgrade_carelessly() {
  local node=$1
  podman exec -i "$node" sh -s kubeadm "$NEW" <test/bed/install.sh
  podman exec "$node" kubeadm upgrade node "$kubeadm_args"
  kubectl drain "$node" --ignore-daemonsets --timeout 5m
  restart_kubelet "$node" "$NEW"
}

# prepare plants what a play needs before upgradecheck starts.
prepare() {
  local node
  case $1 in
  kube-proxy)
    kubectl --namespace kube-system set image daemonset/kube-proxy "kube-proxy=$proxy_image:v$OLD"
    await_steady
    for node in "${workers[@]}"; do
      podman exec "$node" ctr --namespace k8s.io images remove "$proxy_image:v$NEW"
    done
    ;;
  kubelet)
    podman exec "${workers[1]}" sh -c "echo KUBELET_EXTRA_ARGS=$removed_gate >/etc/default/kubelet"
    ;;
  esac
}

# play is the upgrade command. A broken one exits 0 as soon as it has done its damage.
play() {
  case $1 in
  healthy)
    upgrade
    ;;
  services)
    cut_off "$services" "${workers[1]}"
    upgrade
    ;;
  dns)
    cut_off "$dns_service" "$control_plane" "${workers[@]}"
    upgrade
    ;;
  cordoned)
    upgrade "${workers[0]}"
    upgrade_carelessly "${workers[1]}"
    ;;
  scheduler)
    upgrade
    # The new manifest is written outside the folder, where the kubelet would take it for a second pod.
    podman exec "$control_plane" sh -c "sed '/- kube-scheduler$/a\    - $removed_gate' $scheduler_manifest >/etc/kubernetes/next && mv /etc/kubernetes/next $scheduler_manifest"
    ;;
  kube-proxy)
    upgrade
    # On a control plane that is done, this only rolls the add-ons, and does not wait for them.
    podman exec "$control_plane" kubeadm upgrade apply "v$NEW" --yes --certificate-renewal=false "$kubeadm_args"
    ;;
  disk)
    upgrade
    # A file system of the node's own, with no inode left, so that the machine's disk is not touched.
    podman exec "${workers[1]}" mount -t tmpfs -o size=4k,nr_inodes=1 tmpfs "$pod_logs"
    kubectl --namespace kube-system rollout restart daemonset/kube-proxy
    ;;
  kubelet)
    upgrade "${workers[0]}"
    upgrade_carelessly "${workers[1]}"
    kubectl uncordon "${workers[1]}"
    ;;
  esac
  echo "$1" >"$played"
}

# confirm fails unless the play's command ran to its end, and the cluster shows its effect within two minutes.
confirm() {
  if ! grep -qsx "$1" "$played"; then
    echo "its command failed" >&2
    return 1
  fi
  local wait=(kubectl wait --timeout 2m)
  case $1 in
  healthy | services | dns) "${wait[@]}" nodes --all --for "jsonpath={.status.nodeInfo.kubeletVersion}=v$NEW" ;;
  cordoned) "${wait[@]}" node "${workers[1]}" --for 'jsonpath={.spec.unschedulable}=true' ;;
  scheduler) eventually pod_waits_in CrashLoopBackOff component=kube-scheduler ;;
  kube-proxy) eventually pod_waits_in 'ErrImagePull|ImagePullBackOff' k8s-app=kube-proxy ;;
  disk) eventually pod_waits_in ContainerCreating k8s-app=kube-proxy ;;
  kubelet) "${wait[@]}" node "${workers[1]}" --for condition=Ready=Unknown ;;
  esac
}

pod_waits_in() {
  local reasons=$1 selector=$2
  kubectl --namespace kube-system get pods --selector "$selector" --output 'jsonpath={..state.waiting.reason}' | grep -E "$reasons"
}

eventually() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    if ((SECONDS > deadline)); then
      echo "still false after two minutes: $*" >&2
      return 1
    fi
    sleep 1
  done
}

# rewind undoes the damage of any play. It leaves the control plane upgraded, and the workers on the old kubelet.
rewind() {
  local node
  podman exec "$control_plane" sh -c "sed '/$removed_gate/d' $scheduler_manifest >/etc/kubernetes/next && mv /etc/kubernetes/next $scheduler_manifest"
  for node in "${workers[@]}"; do
    podman exec "$node" rm -f /etc/default/kubelet
    podman exec "$node" sh -c "! mountpoint -q $pod_logs || umount $pod_logs"
    podman exec "$node" ctr --namespace k8s.io images import "/bed/images/all/kube-proxy-$NEW.tar"
    restart_kubelet "$node" "$OLD"
  done
  kubectl wait nodes "${workers[@]}" --for "jsonpath={.status.nodeInfo.kubeletVersion}=v$OLD" --timeout 2m
  kubectl wait nodes --all --for condition=Ready --timeout 2m
  kubectl uncordon "${workers[@]}"
  eventually scheduler_is_repaired
  # The last drain has left both replicas on one worker. New ones spread, and are ready only if all the cluster works.
  kubectl --namespace shop delete pods --all
  await_steady
}

scheduler_is_repaired() {
  local pod
  pod=$(kubectl --namespace kube-system get pod "kube-scheduler-$control_plane" --output 'jsonpath={.spec..command} ready={..containerStatuses[0].ready}')
  [[ $pod != *"$removed_gate"* && $pod == *ready=true ]]
}

"$@"
