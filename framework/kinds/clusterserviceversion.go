package kinds

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/upgradecheck/upgradecheck/framework/kinds/addons"
)

var clusterServiceVersionKind = schema.GroupVersionKind{Group: "operators.coreos.com", Version: "v1alpha1", Kind: "ClusterServiceVersion"}

// CopiedFrom is the label of the copies that OLM makes of an add-on, one in each namespace.
const CopiedFrom = "olm.copiedFrom"

const maxVersionProperty = "olm.maxOpenShiftVersion"

// ClusterServiceVersion keeps only the newest OpenShift that an add-on supports.
var ClusterServiceVersion = &Kind{
	GroupVersionKind: clusterServiceVersionKind,
	Resource:         "clusterserviceversions",
	ListedOnce:       true,
	LabelSelector:    "!" + CopiedFrom,
	Keyword:          maxVersionProperty,
	ComesAndGoes:     true,
	Install:          addons.Install[addons.ClusterServiceVersion](clusterServiceVersionKind),
	Signatures:       []Path{{"spec", "installModes"}},
	Keep: allow(func(from, to *addons.ClusterServiceVersion) {
		if limit := maxOpenShiftVersion(from.Annotations); limit != "" {
			to.Annotations = map[string]string{MaxOpenShiftVersion: limit}
		}
	}),
}

type olmProperty struct {
	Type string `json:"type"`
	// Value is a string or a number.
	Value json.RawMessage `json:"value"`
}

// maxOpenShiftVersion reads the properties that OLM has resolved, and else those that the add-on's author wrote.
func maxOpenShiftVersion(annotations map[string]string) string {
	var resolved struct{ Properties []olmProperty }
	var authored []olmProperty
	// Either may be absent.
	_ = json.Unmarshal([]byte(annotations["operatorframework.io/properties"]), &resolved)
	_ = json.Unmarshal([]byte(annotations["olm.properties"]), &authored)
	for _, property := range slices.Concat(resolved.Properties, authored) {
		if property.Type == maxVersionProperty {
			return strings.Trim(string(property.Value), `"`)
		}
	}
	return ""
}
