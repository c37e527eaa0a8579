package parts

import (
	"context"
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

// nodeFiles are laid over Debian to make the node image.
//
//go:embed all:node
var nodeFiles embed.FS

// Node is the folders that a node is made of.
type Node struct {
	// Debian is the root of the node image, but for the files of WriteNodeFiles.
	Debian string
	// Images has the archives that a node imports when it boots.
	Images string
	// Kubernetes has the programs of each version.
	Kubernetes map[string]string
}

// Node fetches and builds all the parts of a node.
func (c Cache) Node(ctx context.Context) (Node, error) {
	from := sources{kubernetes: map[string]string{}}
	var group errgroup.Group
	group.Go(func() (err error) {
		from.debian, err = c.Debian(ctx, "debian-node", nodePackages...)
		return err
	})
	group.Go(func() (err error) {
		from.etcd, err = c.etcd(ctx)
		return err
	})
	// In turn, since conda locks its own cache.
	group.Go(func() (err error) {
		for _, release := range []Release{Old, New} {
			from.kubernetes[release.Version], err = c.Kubernetes(ctx, release)
			if err != nil {
				return err
			}
		}
		from.coreDNS, err = c.coreDNS(ctx)
		return err
	})
	if err := group.Wait(); err != nil {
		return Node{}, err
	}
	images, err := c.images(ctx, from)
	return Node{Debian: from.debian, Images: images, Kubernetes: from.kubernetes}, err
}

// WriteNodeFiles writes the project's own files of the node image under dir.
func WriteNodeFiles(dir string) error {
	placeholders := strings.NewReplacer("@VERSION@", Old.Version, "@PAUSE@", registry+"pause:"+Old.Pause)
	return fs.WalkDir(nodeFiles, "node", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		path := filepath.Join(dir, strings.TrimPrefix(name, "node"))
		if entry.IsDir() {
			return os.MkdirAll(path, 0o755)
		}
		content, err := nodeFiles.ReadFile(name)
		if err != nil {
			return err
		}
		mode := fs.FileMode(0o644)
		if strings.HasSuffix(name, ".sh") {
			mode = 0o755
		}
		return os.WriteFile(path, []byte(placeholders.Replace(string(content))), mode)
	})
}
