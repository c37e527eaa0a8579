package config

import (
	_ "embed"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/labels"
)

//go:embed budgetowners.yaml
var budgetOwnersFile []byte

// BudgetOwner says what an operator does about its own PDBs when a node is drained. budgetowners.yaml explains the fields.
type BudgetOwner struct {
	Operator     string  `json:"operator"`
	Owner        string  `json:"owner,omitempty"`
	Name         string  `json:"name,omitempty"`
	Selects      string  `json:"selects,omitempty"`
	Lifts        Lifting `json:"lifts"`
	StandbyLabel string  `json:"standbyLabel,omitempty"`
	Webhook      string  `json:"webhook,omitempty"`
	Remedy       string  `json:"remedy,omitempty"`
}

// Lifting is when an operator lets a pod go that its PDB holds.
type Lifting string

// The liftings.
const (
	LiftsAlways         Lifting = "always"
	LiftsNever          Lifting = "never"
	LiftsMaybe          Lifting = "maybe"
	LiftsWithStandby    Lifting = "withStandby"
	LiftsWithWebhook    Lifting = "withWebhook"
	LiftsByMigration    Lifting = "byMigration"
	LiftsWhenReplicated Lifting = "whenReplicated"
)

func (o BudgetOwner) validate() error {
	liftings := []Lifting{LiftsAlways, LiftsNever, LiftsMaybe, LiftsWithStandby, LiftsWithWebhook, LiftsByMigration, LiftsWhenReplicated}
	switch {
	case o.Operator == "":
		return errors.New("an entry of budgetOwners needs an operator")
	case o.Owner+o.Name+o.Selects == "":
		return errors.New("an entry of budgetOwners needs an owner, a name or selects")
	case !slices.Contains(liftings, o.Lifts):
		return fmt.Errorf("lifts is one of %v, not %q", liftings, o.Lifts)
	case o.Lifts == LiftsWithStandby && o.StandbyLabel == "":
		return errors.New("lifts: withStandby needs a standbyLabel")
	case o.Lifts == LiftsWithWebhook && o.Webhook == "":
		return errors.New("lifts: withWebhook needs a webhook")
	}
	if _, err := path.Match(o.Name, ""); err != nil {
		return fmt.Errorf("name: %w", err)
	}
	if _, err := labels.ConvertSelectorToLabelsMap(o.Selects); err != nil {
		return fmt.Errorf("selects: %w; write it like role=primary", err)
	}
	return nil
}

// AllBudgetOwners has the user's entries before ours, since the first that matches holds.
func (c Config) AllBudgetOwners() []BudgetOwner {
	return slices.Concat(c.BudgetOwners, knownBudgetOwners())
}

var knownBudgetOwners = sync.OnceValue(func() []BudgetOwner {
	return mustDecode[[]BudgetOwner]("budgetowners.yaml", budgetOwnersFile)
})

// mustDecode is for a file that is embedded, and that every test loads.
func mustDecode[T any](name string, text []byte) (value T) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		panic(err)
	}
	if err := decode(document.Content[0], reflect.ValueOf(&value).Elem(), name); err != nil {
		panic(err)
	}
	return value
}
