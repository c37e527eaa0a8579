package config

import (
	"bytes"
	"strings"
	"testing"
)

func TestMistakesInChecksAndWaiversHaveTheirLines(t *testing.T) {
	const object = "object: {apiVersion: v1, kind: Node, name: w1}"
	for text, want := range map[string]string{
		"checks:\n- {when: always, run: a}":                                                    "config.yaml:2: a check needs a name",
		"checks:\n- {name: a, run: a}":                                                         "config.yaml:2: a check needs when",
		"checks:\n- name: a\n  when: during":                                                   `config.yaml:3: when: "during" is not always, before or after`,
		"checks:\n- {name: a, when: after}":                                                    "config.yaml:2: a check needs exactly one of",
		"checks:\n- {name: a, when: after, run: a, failWhen: b}":                               "config.yaml:2: a check needs exactly one of",
		"checks:\n- {name: a, when: after, cel: 'true'}":                                       "config.yaml:2: a check with cel needs an object",
		"checks:\n- {name: a, when: after, run: a, " + object + "}":                            "config.yaml:2: object is for a check with cel",
		"checks:\n- name: a\n  when: after\n  " + object + "\n  cel: objet.spec":               "config.yaml:5: cel: undeclared reference",
		"checks:\n- {name: a, when: after, cel: 'true', object: {apiVersion: v1, kind: Node}}": "config.yaml:2: a check's object needs either a name or a selector",
		"checks:\n- {name: a, when: after, run: a}\n- {name: a, when: before, run: b}":         `config.yaml:3: check "a": another check has that name`,
		"quarantine:\n- {expires: 2027-03-31}":                                                 "config.yaml:2: an entry of the quarantine needs a check, a cause or a subject",
		"quarantine:\n- {cause: OperatorSlow}":                                                 "config.yaml:2: an entry of the quarantine needs expires",
		"quarantine:\n- {cause: OperatorSlow, expires: soon}":                                  `config.yaml:2: expires: "soon" is not a date`,
		"quarantine:\n- {subject: 'Pod/[', expires: 2027-03-31}":                               "config.yaml:2: subject: syntax error",
	} {
		if _, err := Default().With("config.yaml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestACommandIsNeitherRecordedNorTakenFromARecording(t *testing.T) {
	if recorded := load(t, "checks: [{name: a, when: after, run: ./smoke.sh}]").Effective(); bytes.Contains(recorded, []byte("smoke.sh")) {
		t.Errorf("the recording gets %s", recorded)
	}
	edited, err := Recorded([]byte(`{"checks": [{"name": "a", "when": "after", "run": "./smoke.sh"}]}`))
	if err != nil || edited.Checks[0].Run != NotRecorded {
		t.Errorf("%+v, %v", edited.Checks, err)
	}
}
