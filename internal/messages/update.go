package messages

import (
	"regexp"
	"strings"
)

// UpdateFailure is why the machine-config daemon cannot apply a config.
type UpdateFailure int

// The failures that have a remedy of their own.
const (
	OtherFailure UpdateFailure = iota
	ConfigDeleted
	FileChanged
	OSImageNotBooted
	OSImageNotPulled
	PackageConflict
	Unreconcilable
)

var updateFailures = []struct {
	failure UpdateFailure
	pattern *regexp.Regexp
}{
	{ConfigDeleted, regexp.MustCompile(`(?i)machineconfigs?(?:\.machineconfiguration\.openshift\.io)? \\*"rendered-[\w-]+\\*" not found|missing MachineConfig rendered-`)},
	{PackageConflict, regexp.MustCompile(`(?i)depsolve|conflicts with|conflicting requests|packages not found|nothing provides`)},
	{OSImageNotPulled, regexp.MustCompile(`(?i)pull(?:ing)? |image extract|manifest unknown|unauthorized|pinging container registry|failed to invoke method OpenImage`)},
	{OSImageNotBooted, regexp.MustCompile(`expected target osImageURL`)},
	{FileChanged, regexp.MustCompile(`(?:content|mode) mismatch|could not stat file`)},
	{Unreconcilable, regexp.MustCompile(`(?i)can't reconcile|unreconcilable`)},
}

// UpdateFailureOf reads a node's reason, or a line of its daemon's log.
func UpdateFailureOf(reason string) UpdateFailure {
	for _, known := range updateFailures {
		if known.pattern.MatchString(reason) {
			return known.failure
		}
	}
	return OtherFailure
}

// OSError says whether a line of the daemon's log is an error of rpm-ostree's, which the node's reason leaves out.
func OSError(line string) bool {
	return strings.HasPrefix(strings.TrimSpace(WithoutStamp(line)), "error: ")
}

var aboutPools = regexp.MustCompile(`(?i)pool|\bnodes?\b|daemon`)

// AboutPools says whether the machine-config operator's complaint has anything to do with pools or nodes.
func AboutPools(message string) bool { return aboutPools.MatchString(message) }

// Newer releases of OLM say "maximum supported OCP version for namespace/name is 4.18".
var incompatibleAddOn = regexp.MustCompile(`([a-z0-9-]+)/([\w.+-]*\w) (?:is incompatible with|supports up to|has a maximum|is \d+\.\d+)`)

// IncompatibleAddOns lists the installed operators whose limit OLM says a minor upgrade would pass, as namespace and name.
func IncompatibleAddOns(message string) (addOns [][2]string) {
	for _, match := range incompatibleAddOn.FindAllStringSubmatch(message, -1) {
		addOns = append(addOns, [2]string{match[1], match[2]})
	}
	return addOns
}
