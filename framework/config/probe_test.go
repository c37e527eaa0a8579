package config

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestProbesAndAllowancesInAFile(t *testing.T) {
	c, err := Default().With("c.yaml", []byte("probe: {urls: {shop: 'https://shop.invalid/?key=hunter2'}}\nalerts: {allowed: [Mine]}\nbudgets: {backends: {shop: {fail: 9s}}}"))
	if err != nil || len(c.Alerts.Allowed) != len(Default().Alerts.Allowed)+1 || c.LimitsFor(Cluster{Plain: true}).Backend("shop", true).Budget != (Budget{Warn: Duration{time.Second}, Fail: Duration{9 * time.Second}}) {
		t.Fatalf("%+v, %v", c, err)
	}
	again, err := Default().With("effective", c.Effective())
	if err != nil || again.Probe.URLs["shop"] != "https://shop.invalid/" || !strings.Contains(string(c.Probe.URLs["shop"]), "hunter2") || !slices.Equal(again.Alerts.Allowed, c.Alerts.Allowed) {
		t.Errorf("want the same config but for the query: %+v, %v", again, err)
	}
	for text, want := range map[string]string{
		"probe:\n  urls:\n    Shop: https://shop.invalid":     "c.yaml:3: Shop: a probe's name",
		"probe:\n  urls:\n    shop:":                          "c.yaml:3: shop: it is not a URL",
		"probe: {controlURL: 'https://me:hunter2@a.invalid'}": "c.yaml:1: controlURL: the URL has a user",
	} {
		if _, err := Default().With("c.yaml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}
