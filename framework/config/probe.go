package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// Probe sets what is sampled, and how.
type Probe struct {
	// Interval is kube-api's, and EndpointInterval that of all else.
	Interval         Duration          `json:"interval"`
	EndpointInterval Duration          `json:"endpointInterval"`
	Timeout          Duration          `json:"timeout"`
	MaxInFlight      int               `json:"maxInFlight"`
	URLs             map[ProbeName]URL `json:"urls,omitempty"`
	ControlURL       URL               `json:"controlURL,omitempty"`
}

// ProbeName is a user's name for a URL, which becomes part of a check's name.
type ProbeName string

// Validate also keeps the names of the backends that are found by discovery.
func (n ProbeName) Validate() error {
	// A DNS label ends in a letter or a digit, and this name need not.
	if len(validation.IsDNS1035Label(strings.TrimRight(string(n), "-"))) > 0 {
		return errors.New("a probe's name is lower-case letters, digits and dashes, like my-shop")
	}
	if slices.Contains([]ProbeName{"kube-api", "openshift-api", "oauth-api", "ingress-to-console", "ingress-to-oauth-server", "control"}, n) {
		return fmt.Errorf("%s is the name of a built-in probe; choose another", n)
	}
	return nil
}

// URL is one that is requested with no credentials.
type URL string

// Validate never repeats the URL, which may hold a credential.
func (u URL) Validate() error {
	switch parsed, err := url.Parse(string(u)); {
	case err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https"):
		return errors.New("it is not a URL like https://shop.example.com/healthz")
	case parsed.User != nil:
		return errors.New("the URL has a user or a password in it, and credentials go only to the API server")
	}
	return nil
}

// Redacted leaves out the query, which may hold a token.
func (u URL) Redacted() URL {
	if i := strings.IndexAny(string(u), "?#"); i >= 0 {
		return u[:i]
	}
	return u
}

func (p Probe) redacted() Probe {
	p.URLs = maps.Clone(p.URLs)
	p.ControlURL = p.ControlURL.Redacted()
	for name, address := range p.URLs {
		p.URLs[name] = address.Redacted()
	}
	return p
}

// Add takes a probe as --probe does: name=URL.
func (p *Probe) Add(text string) error {
	name, address, named := strings.Cut(text, "=")
	if !named || strings.Contains(name, "://") {
		return errors.New("write it as name=URL")
	}
	if err := cmp.Or(ProbeName(name).Validate(), URL(address).Validate()); err != nil {
		return err
	}
	if p.URLs == nil {
		p.URLs = map[ProbeName]URL{}
	}
	p.URLs[ProbeName(name)] = URL(address)
	return nil
}
