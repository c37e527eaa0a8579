package messages

import "regexp"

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
