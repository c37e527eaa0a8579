package parts

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// file is a file, a link or, with a name that ends in a slash, a folder.
type file struct {
	name    string
	content []byte
	link    string
}

// image is a container image, which may have several names.
type image struct {
	names      []string
	entrypoint []string
	layers     [][]file
}

// imageConfig and imageManifest are the two descriptions in the archive that `docker save` writes.
type imageConfig struct {
	Architecture string `json:"architecture"`
	OS           string `json:"os"`
	Config       struct {
		Env        []string
		Entrypoint []string
	} `json:"config"`
	RootFS struct {
		Type    string   `json:"type"`
		DiffIDs []string `json:"diff_ids"`
	} `json:"rootfs"`
}

type imageManifest struct {
	Config   string
	RepoTags []string
	Layers   []string
}

// save writes an archive that `ctr images import` takes.
func (i image) save(path string) error {
	config := imageConfig{Architecture: runtime.GOARCH, OS: "linux"}
	config.Config.Env = []string{"PATH=/usr/local/bin:/usr/sbin:/bin"}
	config.Config.Entrypoint = i.entrypoint
	config.RootFS.Type = "layers"
	manifest := imageManifest{Config: "config.json", RepoTags: i.names}

	var files []file
	for n, layer := range i.layers {
		content, err := tarOf(layer)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("layer-%d.tar", n)
		files = append(files, file{name: name, content: content})
		manifest.Layers = append(manifest.Layers, name)
		config.RootFS.DiffIDs = append(config.RootFS.DiffIDs, fmt.Sprintf("sha256:%x", sha256.Sum256(content)))
	}
	configText, err := json.Marshal(config)
	if err != nil {
		return err
	}
	manifestText, err := json.Marshal([]imageManifest{manifest})
	if err != nil {
		return err
	}
	archive, err := tarOf(append(files, file{name: manifest.Config, content: configText}, file{name: "manifest.json", content: manifestText}))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, archive, 0o644)
}

func tarOf(files []file) ([]byte, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, f := range files {
		header := &tar.Header{Name: f.name, Mode: 0o755, Size: int64(len(f.content)), Linkname: f.link}
		if f.link != "" {
			header.Typeflag = tar.TypeSymlink
		}
		if err := writer.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := writer.Write(f.content); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}
