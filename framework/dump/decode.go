package dump

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// found is an object, redacted, with what Redact would lose.
type found struct {
	kinds.Object
	version string
	// secrets are a pod's, to be masked in its log and its events.
	secrets redact.Secrets
	file    *contents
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
	problems []problem
	clocks   clocks
	// replaces has the files of whose objects this one has newer versions.
	replaces map[*contents]bool
	search   *redact.PodSearch
	tokens   *jsontext.Decoder
}

func (c *contents) decode(text []byte, cutOff bool) {
	if kind := kinds.Named(c.place.kind); kind != nil && !bytes.Contains(text, []byte(kind.Keyword)) {
		if c.place.everywhere || c.place.namespace != "" {
			c.listed = []recording.Listed{{Kind: kind.Kind, Namespace: c.place.namespace}}
		}
		return
	}
	s := splitter{
		cutOff: cutOff,
		value:  c.value,
		broken: func(err error, text []byte) { c.addProblem(problem{err: err, kind: kindInText(text)}) },
		log: func(log recording.Log, output []byte) {
			c.logs = append(c.logs, readLog(log, bytes.NewReader(output)))
		},
	}
	c.tokens = new(jsontext.Decoder)
	s.split(text)
	c.tokens = nil // it holds on to the text
	if len(c.problems) > 0 {
		c.listed = nil // what is missing from it may exist
	}
}

// addProblem keeps the first for each kind, since a file may have one in every line.
func (c *contents) addProblem(p problem) {
	if len(c.problems) < mostProblems && !slices.ContainsFunc(c.problems, func(other problem) bool { return other.kind == p.kind }) {
		c.problems = append(c.problems, p)
	} else if len(c.problems) == mostProblems {
		c.problems = append(c.problems, problem{err: p.err})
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
		meta, known := c.leadingType(item)
		// Where must-gather's path and the list agree on the kind, the item need not be searched for it.
		toldByList := itemKind != "" && itemKind == c.place.kind
		if !known && !toldByList && unmarshal(item, &meta) != nil {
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
func (c *contents) leadingType(item []byte) (meta metav1.TypeMeta, known bool) {
	c.tokens.Reset(bytes.NewBuffer(item), lenient)
	var first [5]string
	for i := range first {
		token, err := c.tokens.ReadToken()
		if err != nil {
			return meta, false
		}
		first[i] = token.String()
	}
	if first[0] != "{" || first[1] != "apiVersion" || first[3] != "kind" {
		return meta, false
	}
	return metav1.TypeMeta{APIVersion: first[2], Kind: first[4]}, true
}

// list notes where a list is complete. One with objects of several namespaces was made with -A, which holds for all its kinds.
func (c *contents) list(kind string, objects []found) {
	namespaces := map[string][]string{}
	for _, o := range objects {
		if own := kindOf(o); !slices.Contains(namespaces[own], o.GetNamespace()) && len(namespaces[own]) < 2 {
			namespaces[own] = append(namespaces[own], o.GetNamespace())
		}
	}
	if len(objects) == 0 && c.place.namespace != "" && kinds.Named(kind) != nil {
		namespaces[kind] = []string{c.place.namespace}
	}
	everywhere := c.place.everywhere
	for _, in := range namespaces {
		everywhere = everywhere || len(in) > 1
	}
	for kind, in := range namespaces {
		listed := recording.Listed{Kind: kind}
		if !everywhere {
			listed.Namespace = in[0]
		}
		c.listed = append(c.listed, listed)
	}
	// A cluster may have no PDB at all. kubectl then prints a list of no kind, and only the file's name tells.
	ofBudgets := kind == kinds.PodDisruptionBudget.Kind || budgetsFile.MatchString(c.path)
	if len(namespaces) == 0 && ofBudgets {
		c.listed = append(c.listed, recording.Listed{Kind: kinds.PodDisruptionBudget.Kind})
	}
}

var budgetsFile = regexp.MustCompile(`(?i)(?:^|/)(?:pdb|poddisruptionbudget)s?\.[^/]*$`)

func kindOf(o kinds.Object) string { return o.GetObjectKind().GroupVersionKind().Kind }

func (c *contents) object(value []byte, meta metav1.TypeMeta, whole bool) {
	if meta.Kind == "" {
		meta = guessType(value)
	}
	given := meta.GroupVersionKind()
	kind := kinds.Named(given.Kind)
	if kind == nil || !slices.Contains([]string{kind.Group, kind.OtherGroup, ""}, given.Group) {
		return
	}
	object := kind.New()
	err := unmarshal(value, object)
	if event, ok := object.(*corev1.Event); ok && err == nil && event.InvolvedObject.Name == "" {
		err = convertEvent(value, event)
	}
	if err == nil {
		err = mend(object, whole)
	}
	if err != nil {
		c.addProblem(problem{err: fmt.Errorf("%s %s cannot be read: %w", kind.Kind, object.GetName(), err), kind: kind.Kind})
		return
	}
	c.clocks.note(kind, object)
	if object.GetName() == "" {
		return
	}
	// Most of a dump's objects are routine events, which no rule reads.
	if event, ok := object.(*corev1.Event); ok && event.Type == corev1.EventTypeNormal && event.InvolvedObject.Kind != "Node" && event.InvolvedObject.Kind != "ClusterVersion" {
		return
	}
	object.GetObjectKind().SetGroupVersionKind(given)
	f := found{version: object.GetResourceVersion(), file: c}
	if pod, ok := object.(*corev1.Pod); ok {
		f.secrets = c.search.SecretsOf(pod.Spec)
	}
	f.Object = kind.Redact(object)
	c.objects = append(c.objects, f)
}

func convertEvent(value []byte, into *corev1.Event) error {
	var event eventsv1.Event
	if err := unmarshal(value, &event); err != nil || event.Regarding.Name == "" {
		return err
	}
	into.InvolvedObject = event.Regarding
	into.Message = event.Note
	into.Count = event.DeprecatedCount
	into.Source = event.DeprecatedSource
	into.FirstTimestamp = event.DeprecatedFirstTimestamp
	into.LastTimestamp = event.DeprecatedLastTimestamp
	into.ReportingController = event.ReportingController
	return nil
}

// mend brings old shapes up to date, and turns away what would mislead.
func mend(object kinds.Object, whole bool) error {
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
