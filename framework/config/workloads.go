package config

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation"
)

// Namespace is one whose workloads have to stay up, or "all" for every one that is not the platform's.
type Namespace string

// AllNamespaces stands for all of the users'.
const AllNamespaces Namespace = "all"

// Validate says whether it can be a namespace's name.
func (n Namespace) Validate() error {
	if len(validation.IsDNS1123Label(string(n))) > 0 {
		return fmt.Errorf("%q is not the name of a namespace, or all", string(n))
	}
	return nil
}
