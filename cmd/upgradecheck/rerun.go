package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// notRepeated are the flags that say where a run's results go, those that rerunLine sets itself, and those that only a campaign has.
var notRepeated = []string{
	"artifact-dir", "junit-dir", "output", "output-file", "yes", "seed", "fault", "options",
	"runs", "jobs", "shrink", "setup", "teardown",
}

// givenFlags has the name of the command, and then each other flag that was given, as one word.
func givenFlags(command *cobra.Command) []string {
	given := []string{command.Name()}
	command.Flags().Visit(func(flag *pflag.Flag) {
		if slices.Contains(notRepeated, flag.Name) {
			return
		}
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		for _, value := range values {
			given = append(given, "--"+flag.Name+"="+value)
		}
	})
	return given
}

func rerunLine(given []string, seed uint64, faults []string) string {
	line := "upgradecheck"
	for _, word := range redactFlags(given) {
		if name, value, isFlag := strings.Cut(word, "="); isFlag {
			word = name + "=" + words.Command("%s", value)
		}
		line += " " + word
	}
	line += fmt.Sprint(" --seed=", seed)
	for _, spec := range faults {
		line += words.Command(" --fault=%s", spec)
	}
	return line
}

// redactFlags masks commands, and drops the queries of URLs, as the recording does.
func redactFlags(given []string) (redacted []string) {
	for _, word := range given {
		name, value, _ := strings.Cut(word, "=")
		switch name {
		case "--probe", "--control-url", "--prometheus-url":
			word = string(config.URL(word).Redacted())
		case "--upgrade-command", "--setup", "--teardown":
			word = name + "=" + upgrade.RedactCommand(value)
		}
		redacted = append(redacted, word)
	}
	return redacted
}
