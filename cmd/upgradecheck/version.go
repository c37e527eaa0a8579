package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
)

// version is set by `make dist`. Otherwise the go command's own stamp is used.
var version string

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version, and the formats that it writes", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			info := struct {
				Version   string `json:"version"`
				Go        string `json:"go"`
				Platform  string `json:"platform"`
				Recording int    `json:"recordingFormat"`
				Report    int    `json:"reportFormat"`
			}{version, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH, recording.Version, report.Version}
			if build, ok := debug.ReadBuildInfo(); ok {
				info.Version = cmp.Or(version, build.Main.Version, "(devel)")
			}
			if a.output == "json" {
				return printJSON(a.stdout, info)
			}
			_, err := fmt.Fprintf(a.stdout, "upgradecheck %s (%s, %s); recording format %d, report format %d\n", info.Version, info.Go, info.Platform, info.Recording, info.Report)
			return err
		},
	}
}
