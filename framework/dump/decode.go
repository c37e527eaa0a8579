package dump

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// found is an object, redacted, with what Redact would lose.
type found struct {
	recording.Object
	version string
	// secrets has only the variables to mask in a pod's log.
	secrets corev1.PodSpec
}

// contents are those of one file.
type contents struct {
	path  string
	place place
	// input is the index of the argument that the file came from.
	input    int
	objects  []found
	listed   []recording.Listed
	logs     []recording.Log
	problems []error
	newest   time.Time
}

func (c *contents) decode(text []byte) {
	s := splitter{
		value:  c.value,
		broken: func(err error) { c.problems = append(c.problems, err) },
		log: func(log recording.Log, output []byte) {
			c.logs = append(c.logs, readLog(log, bytes.NewReader(output)))
		},
	}
	s.split(text)
	if len(c.problems) > 0 {
		c.listed = nil // what is missing from it may exist
	}
}

// unmarshal uses the second version of encoding/json, which is twice as fast, and is told to be as lenient as the first.
func unmarshal(value []byte, into any) error { return json.Unmarshal(value, into, lenient) }

var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

type envelope struct {
	metav1.TypeMeta
	Items *[]jsontext.Value `json:"items"`
}

func (c *contents) value(value []byte, whole bool) {
	var outer envelope
	if value[0] == '[' {
		outer.Items = new([]jsontext.Value)
		if unmarshal(value, outer.Items) != nil {
			return
		}
	} else if unmarshal(value, &outer) != nil {
		return // it is some other program's file
	}
	itemKind, isList := strings.CutSuffix(outer.Kind, "List")
	if outer.Items == nil && !isList {
		c.object(value, outer.TypeMeta, whole)
		return
	}
	before := len(c.objects)
	for _, item := range *cmp.Or(outer.Items, new([]jsontext.Value)) {
		meta, known := leadingType(item)
		if !known && unmarshal(item, &meta) != nil {
			continue
		}
		if meta.Kind == "" && itemKind != "" {
			meta = metav1.TypeMeta{Kind: itemKind, APIVersion: outer.APIVersion}
		}
		c.object(item, meta, true)
	}
	c.list(cmp.Or(itemKind, c.place.kind), c.objects[before:])
}

// leadingType spares a pass over an item that begins as converted YAML does.
func leadingType(item []byte) (meta metav1.TypeMeta, known bool) {
	fields := strings.SplitN(string(item[:min(len(item), 120)]), `"`, 9)
	if len(fields) < 9 || fields[1] != "apiVersion" || fields[5] != "kind" {
		return meta, false
	}
	return metav1.TypeMeta{APIVersion: fields[3], Kind: fields[7]}, true
}

// list notes where a list is complete. One with objects of several namespaces was made with -A.
func (c *contents) list(kind string, objects []found) {
	namespaces := map[string][]string{}
	for _, o := range objects {
		if own := kindOf(o); !slices.Contains(namespaces[own], o.GetNamespace()) && len(namespaces[own]) < 2 {
			namespaces[own] = append(namespaces[own], o.GetNamespace())
		}
	}
	if len(objects) == 0 && c.place.namespace != "" && slices.ContainsFunc(recording.Kinds(), func(k recording.Kind) bool { return k.Kind == kind }) {
		namespaces[kind] = []string{c.place.namespace}
	}
	for kind, in := range namespaces {
		listed := recording.Listed{Kind: kind}
		if len(in) == 1 && !c.place.everywhere {
			listed.Namespace = in[0]
		}
		c.listed = append(c.listed, listed)
	}
}

func kindOf(o recording.Object) string { return o.GetObjectKind().GroupVersionKind().Kind }

func (c *contents) object(value []byte, meta metav1.TypeMeta, whole bool) {
	if meta.Kind == "" {
		meta = guessType(value)
	}
	given := meta.GroupVersionKind()
	i := slices.IndexFunc(recording.Kinds(), func(k recording.Kind) bool {
		return k.Kind == given.Kind && (given.Group == k.Group || given.Group == "" || given.Group == otherGroups[k.Kind])
	})
	if i < 0 {
		return
	}
	kind := recording.Kinds()[i]
	object := kind.New()
	err := unmarshal(value, object)
	if event, ok := object.(*corev1.Event); ok && err == nil && event.InvolvedObject.Name == "" {
		err = convertEvent(value, event)
	}
	if err == nil {
		err = mend(object, whole)
	}
	if err != nil {
		c.problems = append(c.problems, fmt.Errorf("%s %s cannot be read: %w", kind.Kind, object.GetName(), err))
		return
	}
	if c.newest = timeline.Latest(c.newest, newest(object)); object.GetName() == "" {
		return
	}
	// Most of a dump's objects are routine events, which no rule reads.
	if event, ok := object.(*corev1.Event); ok && event.Type == corev1.EventTypeNormal && event.InvolvedObject.Kind != "Node" && event.InvolvedObject.Kind != "ClusterVersion" {
		return
	}
	// An empty selector means something else in a PDB of policy/v1beta1.
	if meta.APIVersion != "policy/v1beta1" {
		given = kind.GroupVersionKind
	}
	object.GetObjectKind().SetGroupVersionKind(given)
	f := found{Object: object, version: object.GetResourceVersion()}
	if pod, ok := object.(*corev1.Pod); ok {
		f.secrets = recording.SecretVariables(pod.Spec)
	}
	object.SetResourceVersion("")
	recording.Redact(object)
	c.objects = append(c.objects, f)
}

// otherGroups serve, or once served, some of our kinds too.
var otherGroups = map[string]string{"Deployment": "extensions", "DaemonSet": "extensions", "Event": eventsv1.GroupName}

func convertEvent(value []byte, into *corev1.Event) error {
	var event eventsv1.Event
	if err := unmarshal(value, &event); err != nil || event.Regarding.Name == "" {
		return err
	}
	into.InvolvedObject, into.Message, into.Count, into.Source = event.Regarding, event.Note, event.DeprecatedCount, event.DeprecatedSource
	into.FirstTimestamp, into.LastTimestamp, into.ReportingController = event.DeprecatedFirstTimestamp, event.DeprecatedLastTimestamp, event.ReportingController
	return nil
}

// mend brings old shapes up to date, and turns away what would mislead.
func mend(object recording.Object, whole bool) error {
	switch o := object.(type) {
	case *configv1.ClusterVersion:
		// versionHash is printed last.
		if len(o.Status.History) == 0 || (!whole && o.Status.VersionHash == "") {
			return errors.New("its status is missing or cut off")
		}
	case *configv1.ClusterOperator:
		degraded := func(c configv1.ClusterOperatorStatusCondition) bool { return c.Type == configv1.OperatorDegraded }
		for i, c := range o.Status.Conditions {
			if c.Type == "Failing" && !slices.ContainsFunc(o.Status.Conditions, degraded) {
				o.Status.Conditions[i].Type = configv1.OperatorDegraded // its name in 4.0
			}
		}
	}
	return nil
}
