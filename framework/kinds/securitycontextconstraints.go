package kinds

import securityv1 "github.com/openshift/api/security/v1"

// SecurityContextConstraints keeps what makes one outrank another, and the groups that may use it. Users' names are dropped.
var SecurityContextConstraints = &Kind{
	GroupVersionKind: securityv1.GroupVersion.WithKind("SecurityContextConstraints"),
	Resource:         "securitycontextconstraints",
	ListedOnce:       true,
	Install:          securityv1.Install,
	Signatures:       []Path{{"allowPrivilegedContainer"}},
	Keep: allow(func(from, to *securityv1.SecurityContextConstraints) {
		to.Priority = from.Priority
		to.Groups = from.Groups
		to.RunAsUser = from.RunAsUser
		to.ReadOnlyRootFilesystem = from.ReadOnlyRootFilesystem
	}),
}
