// Package gather lays objects and logs out as must-gather does, for tests.
package gather

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// Cluster is what there is to gather.
type Cluster struct {
	From, To time.Time
	Objects  []unstructured.Unstructured
	Logs     []recording.Log
	// Everything takes users' namespaces too, which must-gather does not.
	Everything bool
}

// Files maps paths to contents.
type Files map[string][]byte

const image = "example-com-must-gather-sha256-0123/"

func (c Cluster) takes(namespace string) bool {
	return c.Everything || namespace == "" || namespace == "default" || strings.HasPrefix(namespace, "openshift") || strings.HasPrefix(namespace, "kube-")
}

type list struct {
	APIVersion string                      `json:"apiVersion"`
	Kind       string                      `json:"kind"`
	Metadata   struct{}                    `json:"metadata"`
	Items      []unstructured.Unstructured `json:"items"`
}

// MustGather has a list of each kind in each namespace, even an empty one, and each pod a second time.
func (c Cluster) MustGather() (Files, error) {
	stamp := func(at time.Time) string { return at.Round(0).In(time.FixedZone("CET", 3600)).String() + " m=+0.1\n" }
	files := Files{"timestamp": []byte(stamp(c.From) + stamp(c.To))}
	var failures error
	put := func(path string, value any) {
		text, err := yaml.Marshal(value)
		files[image+path+".yaml"] = append([]byte("---\n"), text...)
		failures = errors.Join(failures, err)
	}
	inNamespace := map[string][]unstructured.Unstructured{}
	for _, o := range c.Objects {
		switch namespace := o.GetNamespace(); {
		case o.GetKind() == "Namespace" && c.takes(o.GetName()):
			put("namespaces/"+o.GetName()+"/"+o.GetName(), o.Object)
		case o.GetKind() == "Namespace" || !c.takes(namespace):
		case namespace == "":
			put("cluster-scoped-resources/"+folder(o.GetKind())+"/"+o.GetName(), o.Object)
		default:
			inNamespace[namespace] = append(inNamespace[namespace], o)
			if o.GetKind() == "Pod" {
				put("namespaces/"+namespace+"/pods/"+o.GetName()+"/"+o.GetName(), o.Object)
			}
		}
	}
	for _, kind := range kinds.All() {
		if !slices.ContainsFunc(c.Objects, func(o unstructured.Unstructured) bool { return o.GetKind() == kind.Kind && o.GetNamespace() != "" }) {
			continue
		}
		for namespace, objects := range inNamespace {
			items := slices.DeleteFunc(slices.Clone(objects), func(o unstructured.Unstructured) bool { return o.GetKind() != kind.Kind })
			put("namespaces/"+namespace+"/"+folder(kind.Kind), list{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind + "List", Items: items})
		}
	}
	for _, log := range c.Logs {
		name := "current.log"
		if log.Previous {
			name = "previous.log"
		}
		if c.takes(log.Namespace) {
			files[image+strings.Join([]string{"namespaces", log.Namespace, "pods", log.Pod, log.Container, log.Container, "logs", name}, "/")] = []byte(log.Text)
		}
	}
	return files, failures
}

func folder(kind string) string {
	k := kinds.Named(kind)
	if k.Group == "" {
		return "core/" + k.Resource
	}
	return k.Group + "/" + k.Resource
}

// Paths are sorted.
func (f Files) Paths() []string { return slices.Sorted(maps.Keys(f)) }

// Write puts the files in a folder.
func (f Files) Write(dir string) error {
	for path, content := range f {
		path = filepath.Join(dir, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
	}
	return nil
}
