package recording

import "github.com/upgradecheck/upgradecheck/internal/words"

// Selection is the --kubeconfig and the --context that the user gave. Without them, a command to paste would act on the shell's current cluster.
type Selection struct {
	Kubeconfig string `json:"kubeconfig,omitempty"`
	Context    string `json:"context,omitempty"`
}

// Flags follow "oc" or "kubectl". Each has a space before it.
func (s Selection) Flags() (flags string) {
	if s.Kubeconfig != "" {
		flags += words.Command(" --kubeconfig %s", s.Kubeconfig)
	}
	if s.Context != "" {
		flags += words.Command(" --context %s", s.Context)
	}
	return flags
}
