#!/bin/bash
# The first process of the sandbox's namespaces: enter.sh WORK MOUNT_POINT CGROUP... -- COMMAND...
set -euo pipefail

# remount_cgroups mounts each hierarchy again, so that its root is that of the cgroup namespace.
remount_cgroups() {
  local hierarchies links target type options link
  hierarchies=$(findmnt --noheadings --list --types cgroup,cgroup2 --output TARGET,FSTYPE,FS-OPTIONS | grep '^/sys/fs/cgroup')
  links=$(find /sys/fs/cgroup -maxdepth 1 -type l -printf '%p %l\n')
  umount --recursive /sys/fs/cgroup
  # The machine's sysfs would show the machine's interfaces.
  mount -t sysfs sysfs /sys
  if [[ $hierarchies != '/sys/fs/cgroup '* ]]; then
    mount -t tmpfs -o mode=755 tmpfs /sys/fs/cgroup
  fi
  while read -r target type options; do
    mkdir -p "$target"
    mount -t "$type" -o "${options/,release_agent=*,/,}" "$type" "$target"
  done <<<"$hierarchies"
  while read -r link target; do
    [[ -z $link ]] || ln -s "$target" "$link"
  done <<<"$links"
}

# With cgroup v2, a cgroup that holds processes cannot hand controllers to its children.
leave_root_cgroup() {
  if [[ -e /sys/fs/cgroup/cgroup.controllers ]]; then
    mkdir /sys/fs/cgroup/init
    echo 0 >/sys/fs/cgroup/init/cgroup.procs
  fi
}

# hide_state keeps podman's own state off the machine, and the machine's sockets out of reach.
hide_state() {
  local work=$1 mount_point=$2 dir
  for dir in /run /var/lib /var/tmp /dev/shm; do
    mount -t tmpfs -o mode=755 tmpfs "$dir"
  done
  mkdir "$mount_point"
  mount --bind "$work" "$mount_point"
  mkdir "$HOME" "$TMPDIR"
  touch "$mount_point/entered"
}

if (($$ != 1)); then
  echo "enter.sh: this is not a new PID namespace" >&2
  exit 2
fi
mount --make-rprivate /
mount -t proc proc /proc
ip link set lo up
hide_state "$1" "$2"
shift 2
while [[ $1 != -- ]]; do
  echo 0 >"$1/cgroup.procs"
  shift
done
shift

# Nothing inside can reboot the machine, load a module, set the clock or reach a device directly. catatonit reaps orphans.
exec unshare --cgroup bash -euo pipefail -c "
  $(declare -f remount_cgroups leave_root_cgroup)
  remount_cgroups
  leave_root_cgroup
  exec setpriv --bounding-set -sys_boot,-sys_module,-sys_time,-sys_rawio catatonit -- \"\$@\"
" enter.sh "$@"
