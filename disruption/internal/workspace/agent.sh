# The program of a fault pod. It runs in the node's root, with the node's own bash and nft.
# Descriptor 3 is the pod's termination message, and 4 the folder in which its order appears.
set -u
export PATH=/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C

report() { printf '{%s}' "$1" >"/proc/$$/fd/3"; }

fail() {
  local text=${1//[^[:alnum:] ._:,;=\/()-]/ }
  report "\"error\":\"${text:0:600}\""
  exit 1
}

parse() {
  local argument
  for argument; do
    [[ $argument =~ ^--(action|table|scope|mode|milliseconds|container|pod|port|delay|expires)=([[:alnum:]_-]+)$ ]] || fail "bad argument $argument"
    printf -v "${BASH_REMATCH[1]}" %s "${BASH_REMATCH[2]}"
  done
}

# pause takes milliseconds, and lets a signal's trap run at once.
pause() {
  sleep "$(printf %d.%03d $(($1 / 1000)) $(($1 % 1000)))" &
  wait $!
}

has_systemd() { [[ -d /run/systemd/system ]] && type -P systemd-run >/dev/null; }

await_order() {
  local order=()
  report '"error":"the fault pod was stopped before it had finished"' # the startup probe waits for this
  exec 9<> <(:)
  until
    read -ra order <"/proc/$$/fd/4/order"
    ((${#order[@]}))
  do
    read -rt 0.05 -u 9 # a nap without a fork
  done
  parse "${order[@]}"
  (($(printf '%(%s)T' -1) <= expires)) || fail "its order came too late to act on"
  pause "$delay"
}

# find_container leaves out CRI-O's monitor, whose cgroup is named after the container too.
find_container() {
  local file
  pids=()
  ((${#container} >= 32)) || fail "container ID $container is so short that it could match other processes"
  while read -r file; do
    grep -qs conmon "$file" || pids+=("${file//[^0-9]/}")
  done < <(grep -lsF -- "$container" /proc/[0-9]*/cgroup)
  ((${#pids[@]})) || fail "no process of container $container runs on this node"
}

kill_container() {
  await_order
  find_container
  kill -KILL "${pids[@]}" 2>/dev/null
  report "\"killed\":${#pids[@]}"
}

# find_cgroup prefers the pod's cgroup, which a restarted container stays in.
find_cgroup() {
  local path root parts part
  find_container
  path=$(sed -n 's/^0:://p' "/proc/${pids[0]}/cgroup")
  root=$(sed -n 's|^[^ ]* /sys/fs/cgroup/*\([^ ]*\) cgroup2 .*|./\1|p' /proc/1/mounts | tail -n 1)
  IFS=/ read -ra parts <<<"${path#/}"
  cgroup=${root%/} depth=0
  for part in "${parts[@]}"; do
    cgroup+=/$part depth=$((depth + 1))
    if [[ -n $root && -d /sys/fs/cgroup/$cgroup && (${part//_/-} == *"$pod"* || $part == *"$container"*) ]]; then
      cgroup=${cgroup#./}
      return
    fi
  done
  fail "the traffic of the cluster-version operator cannot be singled out, since it has no cgroup v2 of its own; nothing was cut (target=node cuts its whole node)"
}

# The port is in a set with a timeout, so the kernel ends the cut whatever becomes of this pod.
rules() {
  local verdict='reject with tcp reset' level
  [[ $mode == drop ]] && verdict=drop
  local cut="tcp dport @ports counter name bitten $verdict"
  echo "table inet $table {"
  echo "counter bitten {}"
  echo "set ports { type inet_service; flags timeout; elements = { $port timeout ${milliseconds}ms }; }"
  # The priority is before NAT. Loopback is spared, or the kubelet's probes would have the API server killed.
  case $scope in
  all)
    echo "chain inbound { type filter hook input priority -150; iif != lo $cut; }"
    ;;
  node)
    echo "chain outbound { type filter hook output priority -150; oif != lo $cut; }"
    echo "chain through { type filter hook forward priority -150; $cut; }"
    ;;
  cvo)
    echo "chain outbound { type filter hook output priority -150;"
    # On a node that is itself a container, older kernels count levels from a root that we cannot see.
    for ((level = depth; level < depth + 8; level++)); do
      echo "socket cgroupv2 level $level \"$cgroup\" $cut"
    done
    echo "}"
    ;;
  esac
  echo "}"
}

end_cut() {
  local packets
  packets=$(nft list counter inet "$table" bitten | sed -n 's/.*packets \([0-9]*\).*/\1/p')
  sweep
  report "\"packets\":${packets:-0},\"early\":$1"
  exit 0
}

cut_api() {
  local problem
  problem=$(scope=node port=1 rules | nft --check -f - 2>&1) || fail "the node cannot load an expiring nftables rule: $problem"
  await_order
  [[ $scope == cvo ]] && find_cgroup
  # Should this pod be killed, systemd removes the spent table.
  has_systemd && systemd-run --quiet --collect --unit="$table" --on-active=$((milliseconds / 1000 + 60)) nft delete table inet "$table"
  trap 'end_cut true' TERM
  problem=$(rules | nft -f - 2>&1) || fail "nothing was cut, since nft refuses the rule for target=$scope: $problem"
  pause "$milliseconds"
  end_cut false
}

sweep() {
  has_systemd && systemctl stop "$table.timer" 2>/dev/null
  if nft list table inet "$table" >/dev/null 2>&1; then
    nft delete table inet "$table" || fail "nft cannot delete table $table"
  fi
  report ''
}

reboot_node() {
  local how=()
  # The kernel gives its first PID namespace this number.
  [[ $(readlink /proc/1/ns/pid) == 'pid:[4026531836]' ]] || fail "the node is a container, and does not own its kernel"
  has_systemd || fail "the node does not run systemd"
  systemd-detect-virt --quiet --container && fail "the node is a container, and does not own its kernel"
  await_order
  [[ $mode == forced ]] && how=(--force --force)
  # The wait lets the kubelet pass our report on.
  systemd-run --quiet --collect --timer-property=AccuracySec=1s --on-active=10 systemctl reboot "${how[@]}" || fail "systemd did not take the reboot"
  report "\"bootID\":\"$(</proc/sys/kernel/random/boot_id)\""
}

trap 'exit 1' TERM
parse "$@"
case $action in
kill) kill_container ;;
cut) cut_api ;;
reboot) reboot_node ;;
sweep) sweep ;;
*) fail "unknown action $action" ;;
esac
