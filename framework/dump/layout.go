package dump

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/internal/pasted"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// place is what a file's path says of it. The zero value says nothing, and the content has to.
type place struct {
	unread bool
	// log is set for a container's output.
	log *recording.Log
	// namespace is the one that the file has all objects of one kind for, and everywhere says that it has them for all.
	namespace  string
	everywhere bool
	// kind is known for a file of must-gather's tree.
	kind string
}

var (
	// must-gather and `oc adm inspect`
	resourcePath = regexp.MustCompile(`(?:^|/)(?:cluster-scoped-resources|namespaces/([a-z0-9-]+))/(core|apps|policy|batch|autoscaling|extensions|[a-z0-9-]+\.[a-z0-9.-]+)/([a-z0-9]+)(/[^/]+)?\.(?:yaml|json)$`)
	gatheredLog  = regexp.MustCompile(`(?:^|/)namespaces/([^/]+)/pods/([^/]+)/([^/]+)/[^/]+/logs/(current|previous|rotated)[^ ]*$`)
	// gather-extra, a support bundle, Insights, and `kubectl cluster-info dump`
	otherLogs = []*regexp.Regexp{
		regexp.MustCompile(`(?:^|/)pods/([a-z0-9-]+)_([^/_]+)_([^/_]+?)(?:_(previous))?\.log(?:\.gz)?$`),
		regexp.MustCompile(`(?:^|/)pods/logs/([^/]+)/([^/]+)/([^/]+?)(?:-(previous))?\.log$`),
		regexp.MustCompile(`(?:^|/)config/pod/([^/]+)/logs/([^/]+)/([^/]+)_(current|previous)\.log$`),
		regexp.MustCompile(`(?:^|/)([a-z0-9-]+)/([a-z0-9.-]+)/logs\.txt$()()`),
	}
	bundledList  = regexp.MustCompile(`(?:^|/)cluster-resources/(?:pods|events|deployments|daemonsets|statefulsets|pod-disruption-budgets|leases|services|pvcs|endpointslices)/([a-z0-9-]+)\.json$`)
	perNamespace = regexp.MustCompile(`(?:^|/)([a-z0-9-]+)/(?:pods|events|deployments|daemonsets|services)\.(?:json|yaml)$`)
	unreadPath   = regexp.MustCompile(`/upgrade-command\.log$|/(?:host_service_logs|audit_logs|etcd_info|oc_cmds|network_logs|machine_config_ondisk|static-pods|config/node/logs|monitoring/(?:prometheus|alertmanager))/|/nodes/[^/]+/(?:journal|[^/]*logs_)[^/]*$`)
	// Only a tool's files are known by their names. A person's services.yaml may be of a namespace of that name.
	namedByTool = regexp.MustCompile(`gather-extra/|cluster-resources/`)
	unreadStems = []string{"configmaps", "secrets", "machineconfigs", "replicasets", "endpoints", "custom-resource-definitions"}
)

// groupOfFolder gives the group that the table of kinds has.
var groupOfFolder = strings.NewReplacer("core", "", "events.k8s.io", "", "extensions", "apps")

// withoutImageFolder drops all before must-gather's tree. That is most of a path, and slow to search.
func withoutImageFolder(name string) string {
	for _, top := range []string{"/cluster-scoped-resources/", "/namespaces/"} {
		if i := strings.Index(name, top); i >= 0 {
			return name[i:]
		}
	}
	return name
}

func placeOf(name string) place {
	if m := resourcePath.FindStringSubmatch(withoutImageFolder(name)); m != nil {
		group := groupOfFolder.Replace(m[2])
		i := slices.IndexFunc(kinds.All(), func(k *kinds.Kind) bool { return k.Group == group && k.Resource == m[3] })
		if i < 0 {
			return place{unread: true}
		}
		if m[4] != "" {
			return place{everywhere: m[1] == "", kind: kinds.All()[i].Kind}
		}
		return place{namespace: m[1], kind: kinds.All()[i].Kind}
	}
	if !strings.HasSuffix(name, ".yaml") && !strings.HasSuffix(name, ".json") {
		for _, pattern := range append([]*regexp.Regexp{gatheredLog}, otherLogs...) {
			if m := pattern.FindStringSubmatch(name); m != nil {
				return place{unread: m[4] == "rotated", log: &recording.Log{Namespace: m[1], Pod: m[2], Container: m[3], Previous: m[4] == "previous"}}
			}
		}
	}
	stem, _, _ := strings.Cut(path.Base(name), ".")
	switch m := bundledList.FindStringSubmatch(name); {
	case m != nil:
		return place{namespace: m[1]}
	case unreadPath.MatchString(name) || (namedByTool.MatchString(name) && slices.Contains(unreadStems, stem)) || path.Ext(name) == ".html":
		return place{unread: true}
	case strings.Contains(name, "gather-extra/"):
		return place{everywhere: true}
	}
	if m := perNamespace.FindStringSubmatch(name); m != nil {
		return place{namespace: m[1]}
	}
	return place{}
}

var (
	// A line of a recording begins so, in either order.
	recordingStart = regexp.MustCompile(`^\s*\{\s*"(?:time"\s*:\s*"[^"]*"\s*,\s*"(?:type|object)"|type"\s*:\s*"[A-Z]+"\s*,\s*"time")`)
	objectsStart   = regexp.MustCompile(`\A\s+apiVersion: |(?m)^(?:- )?(?:apiVersion|kind|items|metadata):(?: |\r?$)|^\s*[\[{][\s\[{]*"(?:apiVersion|kind|items|metadata|spec|status|count|involvedObject)"\s*:|^\s{1,8}"(?:apiVersion|metadata|items)"\s*:`)
	tableHeading   = regexp.MustCompile(`(?m)^(?:NAMESPACE +)?(?:NAME|LAST SEEN)(?:\s+[A-Z][A-Z()/-]+)+\s*$`)
	description    = regexp.MustCompile(`(?m)^Name: +\S+\r?\n(?:Namespace|Roles|Labels):`)
)

func holdsObjects(head []byte) bool {
	return !bytes.Contains(head[:min(len(head), 200)], []byte("audit.k8s.io")) && objectsStart.Match(head)
}

// tableError is about output that was printed for people. It names the command to run instead.
type tableError struct {
	text string
	// kind is "" if the heading does not say.
	kind string
}

func (e *tableError) Error() string { return e.text }

// headings has, for each kind, a column that the kinds after it lack.
var headings = []struct{ column, kind, arguments string }{
	{"UPDATING", "MachineConfigPool", "machineconfigpools"}, {"DEGRADED", "ClusterOperator", "clusteroperators"}, {"PROGRESSING", "ClusterVersion", "clusterversion"},
	{"ROLES", "Node", "nodes"}, {"RESTARTS", "Pod", "pods -A"}, {"DISRUPTIONS", "PodDisruptionBudget", "pdb -A"}, {"LAST SEEN", "Event", "events -A"},
	{"DESIRED", "DaemonSet", "daemonsets -A"}, {"UP-TO-DATE", "Deployment", "deployments -A"}, {"HOLDER", "Lease", "leases -A"},
}

// forPeople is nil for anything else.
func forPeople(head []byte) *tableError {
	if description.Match(head) {
		return &tableError{text: fmt.Sprintf("it is the output of `oc describe`, which leaves fields out; save `%s` instead", collectAll)}
	}
	heading := string(tableHeading.Find(head))
	if heading == "" {
		return nil
	}
	const advice = "it is a table, which leaves most fields out; save `oc get %s -o yaml` instead"
	for _, known := range headings {
		if strings.Contains(heading, known.column) {
			return &tableError{text: fmt.Sprintf(advice, known.arguments), kind: known.kind}
		}
	}
	return &tableError{text: fmt.Sprintf(advice, "RESOURCE")}
}

const collectAll = "oc get clusterversion,clusteroperators,machineconfigpools,nodes,pods,pdb -A -o yaml"

var otherData = regexp.MustCompile(`^\s*(?:[\[{]|null|---|#|- |"|[\w.-]+:(?: |\r?\n))`)

// isOtherData tells some other program's JSON or YAML, which is passed over, from an error that was saved in place of objects.
func isOtherData(head []byte) bool {
	return otherData.Match(head) && !pasted.Chatter(head)
}

func firstLine(text []byte) string {
	line, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	// A credential that is cut in two would not be found.
	masked := redact.Text(string(line))
	return masked[:min(len(masked), 200)]
}
