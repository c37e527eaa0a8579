package dump

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/redact"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// problem is some part of a file that could not be read.
type problem struct {
	err error
	// kind is that of what was lost, if the text says. It may be one that no rule reads.
	kind string
	// forPeople is set for a table or a description.
	forPeople bool
}

// mostProblems caps the files that are named as broken.
const mostProblems = 50

// noteProblems names each broken file, and notes which kinds may have been lost with it.
func (d *Dump) noteProblems() {
	roots := sync.OnceValue(d.toolRoots)
	for _, file := range d.files {
		if len(file.problems) == 0 {
			continue
		}
		d.snapshot.Problems = append(d.snapshot.Problems, words.Excerpt(file.path)+": "+words.Excerpt(redact.Text(file.problems[0].err.Error())))
		for _, p := range file.problems {
			lost, read := d.lostWith(file, p, roots())
			if read && !slices.Contains(d.snapshot.Unread, lost) {
				d.snapshot.Unread = append(d.snapshot.Unread, lost)
			}
		}
	}
	if n := len(d.snapshot.Problems); n > mostProblems {
		d.snapshot.Problems = append(d.snapshot.Problems[:mostProblems], fmt.Sprintf("%d more files could not be read", n-mostProblems))
	}
}

// lostWith returns false if what was lost is known to be of no kind that is read.
func (d *Dump) lostWith(file *contents, p problem, roots map[string]bool) (recording.Unread, bool) {
	if p.forPeople && d.hasKind(p.kind) {
		return recording.Unread{}, false // it is only another view of what was read
	}
	if p.kind != "" {
		read := kinds.Named(p.kind) != nil
		return recording.Unread{Kind: p.kind, Namespace: file.place.namespace}, read
	}
	if file.place.kind != "" {
		return recording.Unread{Kind: file.place.kind, Namespace: file.place.namespace}, true
	}
	// A tool names its files for what they hold. A person's pods.yaml may hold PDBs too.
	if !madeByTool(file.path, roots) || d.holdsOthers(file.path) {
		return recording.Unread{}, !sideKinds.MatchString(file.path)
	}
	kind := kindInPath(file.path)
	return recording.Unread{Kind: kind, Namespace: file.place.namespace}, kind != ""
}

// hasKind says whether objects of a kind were read. With no kind, any will do.
func (d *Dump) hasKind(kind string) bool {
	return slices.ContainsFunc(d.files, func(file *contents) bool {
		return slices.ContainsFunc(file.objects, func(o found) bool { return kind == "" || kindOf(o) == kind })
	})
}

// sideKinds are the files, whoever named them, of what no check needs.
var sideKinds = regexp.MustCompile(`(?:^|/)(?:events|leases|configmaps|secrets|replicasets|endpoints|routes)\.(?:ya?ml|json)(?:\.gz)?$`)

// holdsOthers says whether a path is that of an archive from which objects were read.
func (d *Dump) holdsOthers(archive string) bool {
	extension := path.Ext(archive)
	if extension == ".yaml" || extension == ".json" {
		return false
	}
	return slices.ContainsFunc(d.files, func(file *contents) bool { return strings.HasPrefix(file.path, archive+"/") })
}

var (
	// toolRoot finds the top of a must-gather, an inspect, a support bundle or an Insights archive, by a file in it.
	toolRoot = regexp.MustCompile(`^(.*?)/?\b(?:cluster-scoped-resources|namespaces/[a-z0-9-]+/core|cluster-resources|config/(?:clusteroperator|node|pod))/`)
	// flatTool finds the files that a tool leaves in one folder.
	flatTool = regexp.MustCompile(`gather-extra/`)
)

func (d *Dump) toolRoots() map[string]bool {
	roots := map[string]bool{}
	for _, file := range d.files {
		if match := toolRoot.FindStringSubmatch(file.path); match != nil {
			roots[path.Clean(match[1])] = true
		}
	}
	return roots
}

// madeByTool is false for a file at the very top of a dump, where people put their own.
func madeByTool(name string, roots map[string]bool) bool {
	if flatTool.MatchString(name) {
		return true
	}
	for dir := path.Dir(name); dir != path.Dir(dir); dir = path.Dir(dir) {
		if roots[path.Dir(dir)] {
			return true
		}
	}
	return false
}

// otherNames are what tools call some kinds, beside the singular and the plural.
var otherNames = map[string]string{"version": "ClusterVersion", "pdbs": "PodDisruptionBudget", "pod-disruption-budgets": "PodDisruptionBudget", "csr": "CertificateSigningRequest"}

// kindInPath looks at a file's name, and at the two folders above it.
func kindInPath(name string) string {
	parts := strings.Split(name, "/")
	for _, part := range slices.Backward(parts[max(0, len(parts)-3):]) {
		stem, _, _ := strings.Cut(part, ".")
		if kind := kindNamed(stem); kind != "" && kind != "Namespace" {
			return kind
		}
	}
	return ""
}

func kindNamed(name string) string {
	for _, kind := range kinds.All() {
		if name == kind.Resource || name == strings.ToLower(kind.Kind) {
			return kind.Kind
		}
	}
	return otherNames[name]
}

var (
	// These find the kind of one object: at the top of a document, in an item as kubectl indents it, and in JSON.
	statedKind    = regexp.MustCompile(`\A(?s:.*?)(?m:^(?:- |  )?kind: (\w+)$)|\A\{\s*(?:"apiVersion"\s*:\s*"[^"]*"\s*,\s*)?"kind"\s*:\s*"(\w+)"`)
	refusedAccess = regexp.MustCompile(`cannot (?:list|get) resource "(\w+)"`)
)

// kindInText is the kind that a text which cannot be read is all of, or "" if that is not certain.
func kindInText(text []byte) string {
	head := text[:min(len(text), longestLine)]
	// A file with several refusals has lost several kinds.
	if refusals := refusedAccess.FindAllSubmatch(head, 2); len(refusals) == 1 && serverError.Match(head) {
		match := refusals[0]
		if kind := kindNamed(string(match[1])); kind != "" {
			return kind
		}
		return string(match[1])
	}
	match := statedKind.FindSubmatch(head)
	if match == nil || hasItems.Match(head) {
		return ""
	}
	return strings.TrimSuffix(string(match[1])+string(match[2]), "List")
}

// hasItems finds a YAML list, whose items may be of any kinds.
var hasItems = regexp.MustCompile(`(?m)^items:|^- (?s:.*)^- `)
