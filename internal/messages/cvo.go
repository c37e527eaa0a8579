package messages

import (
	"regexp"
	"slices"
	"strings"
)

// Only the wording of ClusterVersion's conditions says whom the cluster-version operator waits on, and why it refuses a release.

// operatorList has the phrases that come before a list of operators, from 4.4 to today.
var operatorList = regexp.MustCompile(`(?:waiting (?:up to \d+ minutes )?on|minutes and|these operators:|still updating:|[Cc]luster operators?) ([a-z0-9.-]*[a-z0-9](?:, [a-z0-9.-]*[a-z0-9])*)`)

// OperatorsNamed lists the words that stand where a message names operators. Some may be ordinary words.
func OperatorsNamed(message string) (names []string) {
	for {
		match := operatorList.FindStringSubmatchIndex(message)
		if match == nil {
			return names
		}
		for name := range strings.SplitSeq(message[match[2]:match[3]], ", ") {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		message = message[match[2]:] // what was taken for a name may begin the next phrase
	}
}

// WithoutCount leaves out the count of manifests, which is all that most changes of the message are to.
func WithoutCount(message string) string {
	if _, waiting, found := strings.Cut(message, ", waiting "); found {
		return waiting
	}
	return message
}

var blamesWait = regexp.MustCompile(`still updating|updating versions|which is longer than expected`)

// BlamesWait says whether a message faults an operator only for not having finished.
func BlamesWait(message string) bool { return blamesWait.MatchString(message) }

// Manifest is an object of a release.
type Manifest struct{ Kind, Namespace, Name string }

var (
	awaitedDeployment = regexp.MustCompile(`deployment "?([\w-]+)/([\w.-]+)`)
	rejectedManifest  = regexp.MustCompile(`Could not update (\w+) "(?:([\w.-]+)/)?([\w.:-]+)"`)
)

// AwaitedDeployment finds the Deployment that a message says has not rolled out.
func AwaitedDeployment(message string) (Manifest, bool) {
	match := awaitedDeployment.FindStringSubmatch(message)
	if match == nil {
		return Manifest{}, false
	}
	return Manifest{Kind: "deployment", Namespace: match[1], Name: match[2]}, true
}

// RejectedManifest finds the manifest that a message says could not be applied.
func RejectedManifest(message string) (Manifest, bool) {
	match := rejectedManifest.FindStringSubmatch(message)
	if match == nil {
		return Manifest{}, false
	}
	return Manifest{Kind: match[1], Namespace: match[2], Name: match[3]}, true
}

var unverified = regexp.MustCompile(`cannot be verified|unable to verify|valid signature|may not be safe`)

// Unverified tells a missing signature from a failed pull. The two share one reason.
func Unverified(message string) bool { return unverified.MatchString(message) }

var (
	applyError  = regexp.MustCompile(`error running apply for (\w+) \\?"(?:([\w.-]+)/)?([\w.:-]+)\\?" \(\d+ of \d+\): (.*?)(?:" logger=.*)?\s*$`)
	updateError = regexp.MustCompile(`Update error \d+ of \d+: \w+ Could not update (\w+) "(?:([\w.-]+)/)?([\w.:-]+)".*? \(\*?[\w.]+: (.*)\)\s*$`)
)

// ApplyError reads the line of the log that has the API server's own words about a manifest.
func ApplyError(line string) (_ Manifest, answer string, found bool) {
	match := applyError.FindStringSubmatch(line)
	if match == nil {
		match = updateError.FindStringSubmatch(line)
	}
	if match == nil {
		return Manifest{}, "", false
	}
	return Manifest{Kind: match[1], Namespace: match[2], Name: match[3]}, strings.ReplaceAll(match[4], `\"`, `"`), true
}

// Precondition is one that a refusal names.
type Precondition struct{ Name, Reason, Text string }

// Upgradeable says whether it rests on Upgradeable=False.
func (p Precondition) Upgradeable() bool { return p.Name == "ClusterVersionUpgradeable" }

// WillLift says whether it is left over from the upgrade before.
func (p Precondition) WillLift() bool { return p.Reason == "UpdateInProgress" }

// blocks is false of those that only warn, which a refusal lists too.
func (p Precondition) blocks() bool {
	return p.Name != "ClusterVersionRecommendedUpdate" && !p.WillLift()
}

var failedPrecondition = regexp.MustCompile(`Precondition "(\w+)" failed because of "(\w+)"`)

// BlockingPrecondition reads a refusal, and returns the first precondition that stands in the way, or else the first of all.
func BlockingPrecondition(message string) (Precondition, bool) {
	var all []Precondition
	texts := failedPrecondition.Split(message, -1)
	for i, match := range failedPrecondition.FindAllStringSubmatch(message, -1) {
		all = append(all, Precondition{Name: match[1], Reason: match[2], Text: strings.Trim(texts[i+1], ":* \n")})
	}
	if len(all) == 0 {
		return Precondition{}, false
	}
	for _, matters := range []func(Precondition) bool{Precondition.blocks, Precondition.WillLift} {
		if i := slices.IndexFunc(all, matters); i >= 0 {
			return all[i], true
		}
	}
	return all[0], true
}

// NamesRelease says whether the message of ReleaseAccepted is about a release. The image decides, if there is one.
func NamesRelease(message, version, image string) bool {
	if image != "" {
		return strings.Contains(message, image)
	}
	return strings.Contains(message, `"`+version+`"`)
}

// MultiArch says whether the message of ReleaseAccepted is about a release for all architectures.
func MultiArch(message string) bool { return strings.Contains(message, `architecture="Multi"`) }
