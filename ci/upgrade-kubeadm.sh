#!/usr/bin/env bash
# Upgrades a kubeadm cluster one node at a time, as kubeadm's documentation says to. It is an --upgrade-command to take and adapt.
set -euo pipefail

usage() {
  cat <<'END'
Usage: upgrade-kubeadm.sh --version VERSION --exec COMMAND --install SCRIPT [OPTION...] [NODE...]

  --version VERSION    the version to upgrade to, as in 1.34.3
  --exec COMMAND       runs a program as root on the node {}, and passes its input on:
                       'ssh root@{}', 'ssh {} sudo', 'docker exec -i {}' or 'podman exec -i {}'
  --install SCRIPT     a file here that puts a program on a node. sh runs it there, first with the
                       arguments "kubeadm VERSION", and after the drain with "kubelet VERSION"
  --kubeadm-args ARGS  further flags for kubeadm upgrade
  --drain-args ARGS    further flags for kubectl drain, such as --delete-emptydir-data
  --timeout SECONDS    the limit for each drain and each wait (default 600)
  --steady SECONDS     how long a control plane has to stay healthy after its kubelet's restart (default 20)
  NODE...              the nodes to upgrade (default all). The control plane goes first

It uses kubectl's current context. After a failure, run it again: it passes over what is done.
END
}

# The annotation marks a cordon as this script's, so that a second run lifts it, and none lifts an administrator's.
cordon_mark=upgradecheck/cordoned-for-upgrade
control_plane_label='node-role.kubernetes.io/control-plane'

version='' exec_line='' install_script='' kubeadm_args='' drain_args=''
timeout=600
steady=20
chosen=()

say() {
  echo "upgrade-kubeadm: $*"
}

fail() {
  echo "error: $*" >&2
  exit 1
}

parse_arguments() {
  while (($#)); do
    case $1 in
    -h | --help)
      usage
      exit 0
      ;;
    --*=*)
      set -- "${1%%=*}" "${1#*=}" "${@:2}"
      continue
      ;;
    --version) version=${2-} ;;
    --exec) exec_line=${2-} ;;
    --install) install_script=${2-} ;;
    --kubeadm-args) kubeadm_args=${2-} ;;
    --drain-args) drain_args=${2-} ;;
    --timeout) timeout=${2-} ;;
    --steady) steady=${2-} ;;
    -*) fail "unknown option $1; see --help" ;;
    *)
      chosen+=("${1#node/}")
      shift
      continue
      ;;
    esac
    (($# > 1)) || fail "$1 needs a value"
    shift 2
  done
  version=${version#v}
  [[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+(-[0-9a-z.]+)?$ ]] || fail "--version needs a whole version, as in 1.34.3; see --help"
  [[ $exec_line == *'{}'* ]] || fail "--exec needs a command with {} for the node's name, as in 'ssh root@{}'"
  [[ -f $install_script && -r $install_script ]] || fail "--install needs a script that can be read, and '$install_script' is none"
  [[ $timeout =~ ^[1-9][0-9]*$ && $steady =~ ^(0|[1-9][0-9]*)$ ]] || fail "--timeout and --steady need a number of seconds"
}

# on_node NODE TEXT [ARG...] runs shell text on a node. The text travels as input, so ssh and docker need no different quoting.
on_node() {
  local node=$1 text=$2
  shift 2
  # sh reads the braces whole before it runs them, so a program that reads its input cannot swallow the rest.
  sh -c "${exec_line//\{\}/$node} sh -es $*" <<<"{
$text
} </dev/null"
}

# While etcd is replaced, the API server takes connections and answers none.
kube() {
  kubectl --request-timeout 10s "$@"
}

# await WHAT COMMAND... repeats a command until it succeeds, and prints its output. The API comes and goes during an upgrade.
await() {
  local what=$1 deadline=$((SECONDS + timeout)) output
  shift
  until output=$("$@" 2>"$last_error"); do
    if ((SECONDS >= deadline)); then
      fail "waited $timeout s for $what: $(tail -n 1 "$last_error")"
    fi
    sleep 1
  done
  [[ -z $output ]] || echo "$output"
}

# field NODE JSONPATH
field() {
  await "the API server" kube get node "$1" --output "jsonpath=$2"
}

# list_nodes SELECTOR
list_nodes() {
  kube get nodes --selector "$1" --output 'jsonpath={.items[*].metadata.name}'
}

is_chosen() {
  ((${#chosen[@]} == 0)) || [[ " ${chosen[*]} " == *" $1 "* ]]
}

is_control_plane() {
  [[ " $control_plane " == *" $1 "* ]]
}

# is_upgraded looks at the API server too, since a package manager may have upgraded the kubelet alone.
is_upgraded() {
  local node=$1 kubelet image
  kubelet=$(field "$node" '{.status.nodeInfo.kubeletVersion}') || exit
  [[ $kubelet == "v$version" ]] || return 1
  is_control_plane "$node" || return 0
  image=$(await "the API server's pod on $node" kube --namespace kube-system get pod "kube-apiserver-$node" --output 'jsonpath={.spec.containers[0].image}') || exit
  [[ $image == *":v$version" || $image == *":v$version@"* ]]
}

# check_plan refuses what would fail halfway, before anything is changed.
check_plan() {
  local node answer
  for node in ${chosen[@]+"${chosen[@]}"}; do
    [[ " $control_plane $workers " == *" $node "* ]] || fail "the cluster has no node $node"
  done
  [[ -n $control_plane ]] || fail "no node has the label $control_plane_label, so this is not a kubeadm cluster"
  for node in $workers; do
    is_chosen "$node" && check_control_plane_goes_first "$node" && break
  done
  for node in $control_plane $workers; do
    is_chosen "$node" || continue
    answer=$(on_node "$node" 'id -u') || fail "--exec cannot run a command on $node"
    [[ -n $answer ]] || fail "--exec does not pass its input on to $node; docker exec and podman exec need -i"
    [[ ${answer##*$'\n'} == 0 ]] || fail "--exec does not run commands as root on $node"
  done
}

check_control_plane_goes_first() {
  local worker=$1 node
  for node in $control_plane; do
    is_chosen "$node" || is_upgraded "$node" || fail "control-plane node $node has to be upgraded before $worker"
  done
}

# install_program NODE PROGRAM
install_program() {
  local node=$1 program=$2 installed
  say "$node: installing $program $version"
  on_node "$node" "$(cat "$install_script")" "$program" "$version" || fail "$install_script could not install $program $version on $node"
  case $program in
  kubeadm) installed=$(on_node "$node" 'kubeadm version --output short') ;;
  kubelet) installed=$(on_node "$node" 'kubelet --version') ;;
  esac
  [[ $installed == *"v$version" ]] || fail "after $install_script, $program on $node is still $installed"
}

# The first control-plane node upgrades the cluster's own configuration, which the others then follow.
run_kubeadm() {
  local node=$1 other action="apply v$version --yes"
  for other in $control_plane; do
    if is_upgraded "$other"; then
      action=node
    fi
  done
  say "$node: kubeadm upgrade $action"
  # kubeadm has printed the reason, and a line of ours would hide it.
  on_node "$node" "kubeadm upgrade $action $kubeadm_args" || exit
}

# kubeadm does not wait for its add-ons. A cluster may have neither of them.
await_add_ons() {
  local add_ons add_on
  add_ons=$(await "the API server" kube --namespace kube-system get daemonset/kube-proxy deployment/coredns --ignore-not-found --output name)
  for add_on in $add_ons; do
    await "$add_on to roll out" has_rolled_out "$add_on"
  done
}

has_rolled_out() {
  local status
  status=$(kube --namespace kube-system rollout status "$1" --watch=false) || return
  echo "$status" >&2
  [[ $status == *'successfully rolled out'* ]]
}

drain() {
  local node=$1 cordoned
  cordoned=$(field "$node" '{.spec.unschedulable}')
  if [[ $cordoned != true ]]; then
    await "the API server" kube annotate --overwrite node "$node" "$cordon_mark=$version" >/dev/null
  fi
  say "$node: draining"
  # shellcheck disable=SC2086 # drain_args is several words
  until kubectl drain "$node" --ignore-daemonsets --timeout "${timeout}s" $drain_args; do
    # Only an outage of the API is a reason to try again.
    if kube get --raw /readyz >/dev/null 2>&1; then
      exit 1
    fi
    await "the API server" kube get --raw /readyz >/dev/null
  done
}

node_is_back() {
  local state
  state=$(kube get node "$1" --output 'jsonpath={.status.nodeInfo.kubeletVersion} Ready={.status.conditions[?(@.type=="Ready")].status}') || return
  echo "it reports $state" >&2
  [[ $state == "v$version Ready=True" ]]
}

# static_pods prints the node's control-plane pods, and fails unless they and the API are ready.
static_pods() {
  local pods
  kube get --raw /readyz >/dev/null || return
  pods=$(kube --namespace kube-system get pods --selector tier=control-plane --field-selector "spec.nodeName=$1" \
    --output 'jsonpath={range .items[*]}{.metadata.name} {.status.containerStatuses[0].containerID} Ready={.status.conditions[?(@.type=="Ready")].status}{"\n"}{end}') || return
  if grep -v 'Ready=True$' <<<"$pods" >&2; then
    return 1
  fi
  echo "$pods"
}

# A new kubelet may restart all static pods just after it reports Ready. Nothing in the API announces that, so only time can tell.
control_plane_is_steady() {
  local node=$1 end=$((SECONDS + steady)) first now
  first=$(static_pods "$node") || return
  while ((SECONDS < end)); do
    sleep 1
    now=$(static_pods "$node") || return
    if [[ $now != "$first" ]]; then
      echo "its static pods have restarted" >&2
      return 1
    fi
  done
}

upgrade_node() {
  local node=$1 restarted=false mark
  if is_upgraded "$node"; then
    say "$node: has $version already"
  else
    install_program "$node" kubeadm
    run_kubeadm "$node"
    if is_control_plane "$node"; then
      await_add_ons
    fi
    drain "$node"
    install_program "$node" kubelet
    on_node "$node" 'systemctl daemon-reload; systemctl restart kubelet' || fail "the kubelet of $node could not be restarted"
    restarted=true
  fi
  await "the kubelet of $node to be ready on $version" node_is_back "$node"
  mark=$(field "$node" "{.metadata.annotations['$cordon_mark']}")
  if is_control_plane "$node" && [[ $restarted == true || -n $mark ]]; then
    say "$node: waiting for the control plane to stay healthy for $steady s"
    await "the control plane on $node" control_plane_is_steady "$node"
  fi
  if [[ -n $mark ]]; then
    await "the API server" kube uncordon "$node"
    await "the API server" kube annotate node "$node" "$cordon_mark-" >/dev/null
  fi
}

parse_arguments "$@"
last_error=$(mktemp)
trap 'rm -f "$last_error"' EXIT
control_plane=$(list_nodes "$control_plane_label")
workers=$(list_nodes "!$control_plane_label")
check_plan
for name in $control_plane $workers; do
  if is_chosen "$name"; then
    upgrade_node "$name"
  fi
done
say "done"
