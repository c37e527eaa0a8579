package parts

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	registry = "registry.k8s.io/"
	// imagesRevision has to be raised with any change to the images, or a cache goes on serving the old ones.
	imagesRevision = 1

	// kubeadm's health check runs `/pause -v`, and wants exit code 0.
	pauseScript = `#!/bin/sh
[ "$1" = -v ] && exit 0
trap 'exit 0' INT TERM
sleep 2147483647 &
wait
`
	// This CoreDNS is too old for kubeadm's Corefile, and has no upstream server to forward to.
	corefile = `.:53 {
	errors
	health {
		lameduck 5s
	}
	ready
	kubernetes cluster.local in-addr.arpa ip6.arpa
}
`
)

// Patterns of files in the node's Debian.
var (
	glibcFiles = []string{
		"lib*/ld-linux-*", "lib/*/libc.so.6", "lib/*/libm.so.6", "lib/*/libdl.so.2",
		"lib/*/libpthread.so.0", "lib/*/libresolv.so.2", "lib/*/librt.so.1",
	}
	iptablesFiles = []string{
		"usr/sbin/xtables-nft-multi", "usr/lib/*/xtables/*", "usr/lib/*/libxtables.so.12", "usr/lib/*/libmnl.so.0",
		"usr/lib/*/libnftnl.so.11", "usr/lib/*/libnetfilter_conntrack.so.3", "usr/lib/*/libnfnetlink.so.0",
	}
)

// sources are the folders that the images' files come from.
type sources struct {
	debian  string
	etcd    string
	coreDNS string
	// kubernetes has a folder for each version.
	kubernetes map[string]string
}

// images returns a folder of image archives. Those in "all" are for every node, and those in "control-plane" for that alone.
func (c Cache) images(ctx context.Context, from sources) (string, error) {
	return c.part("images", []any{imagesRevision, from}, func(dir string) error {
		base, err := baseLayer(ctx, from.debian)
		if err != nil {
			return err
		}
		writer := imageWriter{dir: dir, base: base, from: from}
		if err := writer.common(); err != nil {
			return err
		}
		if err := writer.release(Old); err != nil {
			return err
		}
		return writer.release(New)
	})
}

type imageWriter struct {
	dir  string
	base []file
	from sources
}

func (w imageWriter) path(role, name string) string {
	return filepath.Join(w.dir, role, name+".tar")
}

// common writes the images whose content is the same in both releases.
func (w imageWriter) common() error {
	etcd, err := programLayer(w.from.etcd, "etcd")
	if err != nil {
		return err
	}
	coreDNS, err := programLayer(w.from.coreDNS, "coredns")
	if err != nil {
		return err
	}
	images := map[string]image{
		// The default image of canaries and fault pods.
		w.path("all", "busybox"): {
			names:  []string{"docker.io/library/busybox:1.37"},
			layers: [][]file{w.base},
		},
		w.path("all", "pause"): {
			names:      []string{registry + "pause:" + Old.Pause, registry + "pause:" + New.Pause},
			entrypoint: []string{"/pause"},
			layers:     [][]file{w.base, {{name: "pause", content: []byte(pauseScript)}}},
		},
		w.path("all", "coredns"): {
			names: []string{registry + "coredns/coredns:" + Old.CoreDNS, registry + "coredns/coredns:" + New.CoreDNS},
			// The shell drops the pod's arguments, which name kubeadm's Corefile.
			entrypoint: []string{"sh", "-c", "exec coredns -conf /Corefile"},
			layers:     [][]file{w.base, coreDNS, {{name: "Corefile", content: []byte(corefile)}}},
		},
		w.path("control-plane", "etcd"): {
			names:  []string{registry + "etcd:" + Old.Etcd, registry + "etcd:" + New.Etcd},
			layers: [][]file{w.base, etcd},
		},
	}
	for path, image := range images {
		if err := image.save(path); err != nil {
			return err
		}
	}
	return nil
}

func (w imageWriter) release(release Release) error {
	for _, program := range controlPlanePrograms {
		if err := w.component(release, "control-plane", program); err != nil {
			return err
		}
	}
	iptables, err := iptablesLayer(w.from.debian)
	if err != nil {
		return err
	}
	return w.component(release, "all", "kube-proxy", iptables)
}

func (w imageWriter) component(release Release, role, program string, further ...[]file) error {
	layer, err := programLayer(w.from.kubernetes[release.Version], program)
	if err != nil {
		return err
	}
	component := image{
		names:  []string{release.Image(program)},
		layers: append([][]file{w.base, layer}, further...),
	}
	return component.save(w.path(role, program+"-"+release.Version))
}

// Image is the name of the image of one of the release's servers, or of its kube-proxy.
func (r Release) Image(program string) string {
	return registry + program + ":v" + r.Version
}

func programLayer(dir, program string) ([]file, error) {
	content, err := os.ReadFile(filepath.Join(dir, program))
	return []file{{name: "usr/local/bin/" + program, content: content}}, err
}

// baseLayer has busybox and the C library.
func baseLayer(ctx context.Context, debian string) ([]file, error) {
	layer, err := filesOf(debian, append([]string{"bin/busybox"}, glibcFiles...))
	if err != nil {
		return nil, err
	}
	applets, err := exec.CommandContext(ctx, filepath.Join(debian, "bin/busybox"), "--list").Output()
	if err != nil {
		return nil, fmt.Errorf("busybox --list: %w", err)
	}
	for _, applet := range strings.Fields(string(applets)) {
		if applet != "busybox" {
			layer = append(layer, file{name: "bin/" + applet, link: "busybox"})
		}
	}
	return append(layer, file{name: "tmp/"}), nil
}

func iptablesLayer(debian string) ([]file, error) {
	layer, err := filesOf(debian, iptablesFiles)
	for _, family := range []string{"iptables", "ip6tables"} {
		for _, suffix := range []string{"", "-save", "-restore"} {
			layer = append(layer, file{name: "usr/sbin/" + family + suffix, link: "xtables-nft-multi"})
		}
	}
	return layer, err
}

// filesOf copies the files that match the patterns. Of a link it copies what the link points to.
func filesOf(root string, patterns []string) ([]file, error) {
	var files []file
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(root, pattern)) // the patterns are well formed
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s has no %s", root, pattern)
		}
		for _, path := range paths {
			name := strings.TrimPrefix(path, root+"/")
			// An absolute link would lead to this machine's file.
			if target, _ := os.Readlink(path); filepath.IsAbs(target) {
				path = filepath.Join(root, target)
			}
			content, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: name, content: content})
		}
	}
	return files, nil
}
