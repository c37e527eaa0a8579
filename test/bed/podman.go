package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/upgradecheck/upgradecheck/test/bed/internal/parts"
	"github.com/upgradecheck/upgradecheck/test/bed/internal/sandbox"
)

const (
	nodeImage = "localhost/upgradecheck-node:bed"
	imagePath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
	// nodeShare is /bed on each node.
	nodeShare = sandbox.Dir + "/node"

	containersConf = `[containers]
default_ulimits = ["nofile=%[1]d:%[1]d", "nproc=16384:16384"]
dns_servers = ["127.0.0.1"]
dns_searches = ["."]
log_driver = "k8s-file"
pids_limit = 0

[network]
network_backend = "netavark"
network_config_dir = "%[2]s/networks"

[engine]
cgroup_manager = "cgroupfs"
events_logger = "none"
image_copy_tmp_dir = "%[2]s/tmp"
runtime = "runc"
`
	storageConf = `[storage]
driver = "overlay"
graphroot = "%s/storage"
runroot = "/run/containers/storage"
`
)

//go:embed podman.sh
var podmanWrapper string

// setUpPodman gives the sandbox a podman of its own, with the node image and kind's network.
func setUpPodman(ctx context.Context, prepared preparedParts) error {
	if err := configurePodman(prepared); err != nil {
		return err
	}
	if err := shareWithNodes(ctx, prepared.Node); err != nil {
		return err
	}
	if err := importNodeImage(ctx, prepared.Node); err != nil {
		return err
	}
	// kind would make its network with a DNS server, which forwards to the machine's.
	return quietly(ctx, "podman", "network", "create", "--disable-dns", "--subnet", "10.89.0.0/24", "kind")
}

func configurePodman(prepared preparedParts) error {
	podman, err := exec.LookPath("podman")
	if err != nil {
		return err
	}
	// podman's default limits are above those that a process without CAP_SYS_RESOURCE may set.
	var openFiles syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &openFiles); err != nil {
		return err
	}
	files := map[string]string{
		"containers.conf": fmt.Sprintf(containersConf, openFiles.Max, sandbox.Dir),
		"storage.conf":    fmt.Sprintf(storageConf, sandbox.Dir),
		"bin/podman":      podmanWrapper,
		"node/hosts":      "127.0.0.1 localhost\n::1 localhost\n",
	}
	for name, content := range files {
		path := filepath.Join(sandbox.Dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
			return err
		}
	}
	path := []string{sandbox.Dir + "/bin", prepared.Kind, prepared.Node.Kubernetes[parts.New.Version], os.Getenv("PATH")}
	return setEnvironment(map[string]string{
		"BED_PODMAN":                 podman,
		"BED_NODE_SHARE":             nodeShare,
		"CONTAINERS_CONF":            sandbox.Dir + "/containers.conf",
		"CONTAINERS_STORAGE_CONF":    sandbox.Dir + "/storage.conf",
		"KIND_EXPERIMENTAL_PROVIDER": "podman",
		"PATH":                       strings.Join(path, ":"),
	})
}

func setEnvironment(variables map[string]string) error {
	for name, value := range variables {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// shareWithNodes mounts the cache's folders read-only, which spares each node a copy.
func shareWithNodes(ctx context.Context, node parts.Node) error {
	folders := map[string]string{"images": node.Images}
	for version, dir := range node.Kubernetes {
		folders["kubernetes/"+version] = dir
	}
	for name, dir := range folders {
		target := filepath.Join(nodeShare, name)
		if err := os.MkdirAll(target, 0o755); err != nil {
			return err
		}
		if err := quietly(ctx, "mount", "--bind", "-o", "ro", dir, target); err != nil {
			return err
		}
	}
	return nil
}

func importNodeImage(ctx context.Context, node parts.Node) error {
	say("importing the node image")
	ownFiles := filepath.Join(sandbox.Dir, "node-files")
	if err := parts.WriteNodeFiles(ownFiles); err != nil {
		return err
	}
	root := filepath.Join(sandbox.Dir, "node-root")
	if err := os.Mkdir(root, 0o755); err != nil {
		return err
	}
	if err := quietly(ctx, "mount", "-t", "overlay", "-o", "lowerdir="+ownFiles+":"+node.Debian, "overlay", root); err != nil {
		return err
	}
	// Signal 37 is the one that halts systemd.
	return importImage(ctx, nodeImage, root, `ENTRYPOINT ["/usr/local/bin/entrypoint.sh"]`, "STOPSIGNAL 37")
}

// importImage makes an image of a folder. The changes are lines of a Containerfile.
func importImage(ctx context.Context, name, root string, changes ...string) error {
	archive := filepath.Join(sandbox.Dir, "import.tar")
	if err := quietly(ctx, "tar", "--create", "--numeric-owner", "--exclude=./dev/*", "--file", archive, "--directory", root, "."); err != nil {
		return err
	}
	args := []string{"import", "--change", "ENV PATH=" + imagePath}
	for _, change := range changes {
		args = append(args, "--change", change)
	}
	if err := quietly(ctx, "podman", append(args, archive, name)...); err != nil {
		return err
	}
	return os.Remove(archive)
}
