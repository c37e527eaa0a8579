package messages

import (
	"regexp"
	"strings"
)

// The API server's own error is the only record of what admission did to a write. It may be quoted in another message, any number of times.

var (
	failedWebhook  = regexp.MustCompile(`failed calling webhook \\*"([\w.-]+)\\*"`)
	denyingWebhook = regexp.MustCompile(`admission webhook \\*"([\w.-]+)\\*" denied the request`)
	refusingQuota  = regexp.MustCompile(`is forbidden: (?:exceeded|failed) quota: ([\w.-]*\w)`)
)

// FailedWebhook names the webhook that could not be called, or is "".
func FailedWebhook(message string) string { return firstGroup(failedWebhook, message) }

// DenyingWebhook names the webhook that said no, or is "".
func DenyingWebhook(message string) string { return firstGroup(denyingWebhook, message) }

// RefusingQuota names the quota that refused an object, or is "".
func RefusingQuota(message string) string { return firstGroup(refusingQuota, message) }

var (
	limitRange = regexp.MustCompile(`is forbidden: \[?(?:maximum|minimum) [\w.-]+ usage per|limit to request ratio per`)
	podRefused = regexp.MustCompile(`\bpods \\*"[\w.-]*\\*" is forbidden|Error creating|FailedCreate`)
	policyName = regexp.MustCompile(`ValidatingAdmissionPolicy '([\w.-]+)'`)
)

// LimitRangeRefuses says whether a limit range has refused a pod. The error does not name it.
func LimitRangeRefuses(message string) bool { return limitRange.MatchString(message) }

// RefusingAdmission names what has refused a pod over its content, or is "".
func RefusingAdmission(message string) string {
	switch {
	case !podRefused.MatchString(message):
		return ""
	case strings.Contains(message, "violates PodSecurity"):
		return "PodSecurity admission"
	case strings.Contains(message, "against any security context constraint"):
		return "SCC admission"
	case strings.Contains(message, "PodSecurityPolicy: unable to admit"), strings.Contains(message, "against any pod security policy"):
		return "PodSecurityPolicy admission"
	case policyName.MatchString(message):
		return "admission policy " + firstGroup(policyName, message)
	case DenyingWebhook(message) != "":
		return "webhook " + DenyingWebhook(message)
	}
	return ""
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return match[1]
}

func eachFirstGroup(pattern *regexp.Regexp, text string) (groups []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}
