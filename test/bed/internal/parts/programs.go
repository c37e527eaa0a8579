package parts

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	kindModule = "sigs.k8s.io/kind@v0.30.0"
	// etcdModule is a tool in go.mod. Version 3.6 takes the flags that kubeadm gives to 3.5, so it serves both releases.
	etcdModule  = "go.etcd.io/etcd/server/v3"
	debianSuite = "bookworm"
)

var (
	controlPlanePrograms = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"}
	nodePrograms         = []string{"kubeadm", "kubelet", "kubectl", "kube-proxy"}
	nodePackages         = []string{
		"systemd", "dbus", "containerd", "runc", "iptables", "nftables", "iproute2", "procps",
		"conntrack", "containernetworking-plugins", "busybox-static", "kmod",
	}
)

// Kind returns the folder of the program kind.
func (c Cache) Kind(ctx context.Context) (string, error) {
	return c.part("kind", kindModule, func(dir string) error {
		return run(ctx, "env", "CGO_ENABLED=0", "GOBIN="+dir, "go", "install", kindModule)
	})
}

// Kubernetes returns the folder of a release's programs.
func (c Cache) Kubernetes(ctx context.Context, release Release) (string, error) {
	packages := []string{"kubernetes-server==" + release.Version, "kubernetes-client==" + release.Version}
	return c.fromConda(ctx, "kubernetes-"+release.Version, packages, slices.Concat(controlPlanePrograms, nodePrograms))
}

func (c Cache) coreDNS(ctx context.Context) (string, error) {
	return c.fromConda(ctx, "coredns", []string{"coredns==1.8.4"}, []string{"coredns"})
}

func (c Cache) fromConda(ctx context.Context, name string, packages, programs []string) (string, error) {
	return c.part(name, slices.Concat(packages, programs), func(dir string) error {
		prefix := filepath.Join(dir, "env")
		args := []string{"create", "--yes", "--quiet", "--copy", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}
		if err := run(ctx, c.Conda, append(args, packages...)...); err != nil {
			return err
		}
		for _, program := range programs {
			if err := os.Rename(filepath.Join(prefix, "bin", program), filepath.Join(dir, program)); err != nil {
				return err
			}
		}
		return os.RemoveAll(prefix)
	})
}

func (c Cache) etcd(ctx context.Context) (string, error) {
	return c.part("etcd", etcdModule, func(dir string) error {
		return run(ctx, "env", "CGO_ENABLED=0", "go", "build", "-ldflags=-s -w", "-o", filepath.Join(dir, "etcd"), etcdModule)
	})
}

// Debian returns the root folder of a minimal Debian with some further packages.
func (c Cache) Debian(ctx context.Context, name string, packages ...string) (string, error) {
	return c.part(name, append([]string{debianSuite}, packages...), func(dir string) error {
		// debootstrap mounts /proc and /sys in the folder. In namespaces of its own, nothing of it outlives an interruption.
		err := run(ctx, "unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc",
			"debootstrap", "--variant=minbase", "--include="+strings.Join(packages, ","), debianSuite, dir)
		if err != nil {
			return err
		}
		// The last two are copies of this machine's.
		for _, unwanted := range []string{"var/cache/apt", "var/lib/apt/lists", "usr/share/doc", "usr/share/locale", "usr/share/man", "etc/resolv.conf", "etc/hostname"} {
			if err := os.RemoveAll(filepath.Join(dir, unwanted)); err != nil {
				return err
			}
		}
		return nil
	})
}
