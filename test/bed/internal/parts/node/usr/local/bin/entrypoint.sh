#!/bin/bash
# The first process of a node. kind's containers are privileged, so this takes away what reaches the machine before it starts systemd.
set -euo pipefail

remove_devices() {
  local device
  while read -r device; do
    case ${device#/dev/} in
    null | zero | full | random | urandom | tty | console | ptmx) ;;
    *) rm "$device" ;;
    esac
  done < <(find /dev -xdev \( -type b -o -type c \))
  # The kubelet does not start without it.
  ln -s null /dev/kmsg
}

# cover puts a plain file with the given content over a file of the kernel's.
cover() {
  local plain
  [[ -e $1 ]] || return 0
  plain=$(mktemp -p /run cover.XXXXXX)
  echo "$2" >"$plain"
  mount --bind "$plain" "$1"
}

# Only the settings under net belong to the node. The kubelet leaves the others alone if they seem to have its values.
protect_kernel_settings() {
  mount --bind /proc/sys /proc/sys
  mount --bind /proc/sys/net /proc/sys/net
  mount -o remount,bind,ro /proc/sys
  mount -o remount,bind,ro /sys
  cover /proc/sys/kernel/panic 10
  cover /proc/sys/kernel/panic_on_oops 1
  cover /proc/sys/kernel/keys/root_maxkeys 1000000
  cover /proc/sys/kernel/keys/root_maxbytes 25000000
  cover /proc/sys/vm/overcommit_memory 1
  cover /proc/sys/vm/panic_on_oom 0
  cover /proc/sysrq-trigger ''
}

choose_units() {
  local unit
  for unit in \
    getty.target console-getty.service systemd-udevd.service systemd-udev-trigger.service systemd-logind.service \
    systemd-sysctl.service systemd-modules-load.service modprobe@.service kmod-static-nodes.service \
    systemd-binfmt.service proc-sys-fs-binfmt_misc.automount proc-sys-fs-binfmt_misc.mount \
    systemd-random-seed.service systemd-pstore.service systemd-journald-audit.socket \
    sys-kernel-config.mount sys-kernel-debug.mount sys-kernel-tracing.mount sys-fs-fuse-connections.mount dev-hugepages.mount \
    timers.target e2scrub_reap.service; do
    ln -sf /dev/null "/etc/systemd/system/$unit"
  done
  for unit in kubelet.service import-images.service empty-registry.service; do
    ln -sf "../$unit" /etc/systemd/system/multi-user.target.wants/
  done
  # Each node needs an ID of its own.
  tr -d - </proc/sys/kernel/random/uuid >/etc/machine-id
}

# kind gives the kubelet the cgroup root /kubelet. With cgroup v1, systemd does not make that in every hierarchy.
make_kubelet_cgroups() {
  local hierarchy cgroup
  for hierarchy in $(findmnt --noheadings --list --types cgroup --output TARGET); do
    for cgroup in "$hierarchy/kubelet" "$hierarchy/kubelet.slice"; do
      mkdir -p "$cgroup"
      if [[ -e $hierarchy/cpuset.cpus ]]; then
        cat "$hierarchy/cpuset.cpus" >"$cgroup/cpuset.cpus"
        cat "$hierarchy/cpuset.mems" >"$cgroup/cpuset.mems"
      fi
    done
  done
}

# There is no DNS and no network add-on. The node whose address ends in N has the pods of 10.244.N.0/24.
join_network() {
  local address own other
  address=$(ip -4 -brief address show eth0 | awk '{print $3}')
  address=${address%/*}
  own=${address##*.}

  echo "$address $HOSTNAME" >>/bed/hosts
  mount --bind /bed/hosts /etc/hosts

  echo 1 >/proc/sys/net/ipv4/ip_forward
  for other in {2..20}; do
    if ((other != own)); then
      ip route add "10.244.$other.0/24" via "${address%.*}.$other"
    fi
  done
  mkdir -p /etc/cni/net.d
  cat >/etc/cni/net.d/10-bed.conflist <<END
{
  "cniVersion": "0.4.0",
  "name": "bed",
  "plugins": [{"type": "ptp", "ipam": {"type": "host-local", "subnet": "10.244.$own.0/24", "routes": [{"dst": "0.0.0.0/0"}]}}]
}
END
}

remove_devices
protect_kernel_settings
choose_units
make_kubelet_cgroups
join_network
ln -sf /bed/kubernetes/@VERSION@/{kubeadm,kubelet,kubectl} /usr/local/bin/
# On a disk that others write to, etcd's syncs can take so long that the controllers lose their leases.
mkdir -p /var/lib/etcd
mount -t tmpfs -o mode=700 tmpfs /var/lib/etcd
mount --make-rshared /
exec /lib/systemd/systemd
