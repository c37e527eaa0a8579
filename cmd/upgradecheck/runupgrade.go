package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/upgradecheck/upgradecheck/framework/dump"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
)

// upstreamFlags are those of `openshift-tests run-upgrade` that mean nothing here, with whether each takes a value.
var upstreamFlags = map[string]bool{
	"provider": true, "from-repository": true, "monitor": true, "disable-monitor": true, "timeout": true, "max-parallel-tests": true,
	"retry-strategy": true, "cluster-stability": true, "count": true, "run": true, "file": true,
	"shard-id": true, "shard-count": true, "shard-strategy": true, "with-hypervisor-json": true, "v": true,
	"fail-fast": false, "include-success": false,
}

type aliasFlags struct {
	runFlags
	hops, options     []string
	junitDir, logFile string
}

func (a *app) runUpgradeCommand() *cobra.Command {
	var f aliasFlags
	command := &cobra.Command{
		Use:   "run-upgrade [all|platform|none] --to-image IMAGE[,IMAGE…]",
		Short: "run, with the command line of openshift-tests run-upgrade",
		Long: "run, with the command line of openshift-tests run-upgrade. Like that, it forces the upgrade, and it is --strict. " +
			"The suite all adds the canaries. Upstream's other flags are accepted, and ignored with a warning.",
		ValidArgs: []string{"all", "platform", "none"}, Args: cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, args []string) error {
			a.strict = true
			f.given = append(givenFlags(command), args...)
			f.Canaries = len(args) == 0 || args[0] == "all"
			if err := cmp.Or(a.logTo(f.logFile), f.setHops(), f.setFaults()); err != nil {
				return err
			}
			command.Flags().Visit(func(flag *pflag.Flag) {
				if _, ignored := upstreamFlags[flag.Name]; ignored {
					fmt.Fprintf(a.stderr, "WARNING: --%s is openshift-tests' own, and is ignored.\n", flag.Name)
				}
			})
			fmt.Fprintln(a.stderr, "Like openshift-tests, run-upgrade forces the upgrade; `upgradecheck run` does not.")
			a.artifactDir = unusedFolder(cmp.Or(f.junitDir, a.artifactDir))
			return a.run(command.Context(), f.runFlags)
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&f.hops, "to-image", nil, "the release `images` or versions to upgrade to, in order")
	flags.StringSliceVar(&f.options, "options", nil, "abort-at=N|random rolls back at N% of the operators; disrupt-reboot=graceful|force reboots a control-plane node")
	flags.StringVar(&f.junitDir, "junit-dir", "", "the `folder` for the recording and the reports")
	flags.StringVar(&f.logFile, "output-file", "", "a `file` that also gets all that is printed; -o for short")
	// This hides the -o that all other commands have.
	flags.StringVarP(&f.logFile, "output", "o", "", "")
	flags.BoolVar(&f.DryRun, "print-commands", false, "") // ignoring it would upgrade a cluster that upstream leaves alone
	for name, takesValue := range upstreamFlags {
		if short := map[string]string{"file": "f", "v": "v"}[name]; takesValue {
			flags.StringArrayP(name, short, nil, "")
		} else {
			flags.Bool(name, false, "")
		}
	}
	flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Usage == "" })
	flags.Uint64Var(&f.lab.Seed, "seed", rand.Uint64N(1e6), "draws abort-at=random, random faults and their victims")
	flags.Lookup("seed").DefValue = "a new one each time"
	f.addChanges(command)
	f.live.addSources(command)
	return command
}

// setHops takes an item that reads as a version for one, as upstream does.
func (f *aliasFlags) setHops() error {
	f.force = true
	if len(f.hops) == 0 {
		return errors.New("run-upgrade needs --to-image")
	}
	for _, item := range f.hops {
		target := upgrade.Target{Image: strings.TrimSpace(item)}
		if _, err := semver.Parse(target.Image); err == nil {
			target = upgrade.Target{Version: target.Image}
		} else if target.Image == "[pause]" {
			return errors.New("upstream's [pause] is not supported; `upgradecheck watch --timeout 5m` records a cluster at rest")
		}
		f.Targets = append(f.Targets, target)
	}
	return f.setTargets()
}

func (f *aliasFlags) setFaults() error {
	for _, option := range f.options {
		switch key, value, _ := strings.Cut(strings.TrimSpace(option), "="); {
		case key == "" || (value == "" && (key == "abort-at" || key == "disrupt-reboot")):
		case key == "abort-at":
			percent, err := strconv.Atoi(value)
			if value == "random" {
				percent = 1 + rand.New(rand.NewPCG(f.lab.Seed, 0)).IntN(100)
				err = nil
			}
			if err != nil || percent < 0 || percent > 100 {
				return fmt.Errorf("--options: abort-at is 0 to 100 or random, not %q", value)
			}
			f.faults = append(f.faults, fmt.Sprintf("rollback@percent:%d", max(percent, 1)))
		case key == "disrupt-reboot":
			mode, known := map[string]string{"graceful": "graceful", "force": "forced"}[value]
			if !known {
				return fmt.Errorf("--options: disrupt-reboot is graceful or force, not %q", value)
			}
			f.faults = append(f.faults, "reboot-node@accepted,mode="+mode)
		default:
			return fmt.Errorf("--options: %q is not abort-at or disrupt-reboot", key)
		}
	}
	return nil
}

// logTo appends, as upstream does. The file stays open to the end, since the last error goes there too.
func (a *app) logTo(name string) error {
	if name == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return fmt.Errorf("-o: %w", err)
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return fmt.Errorf("-o: %w", err)
	}
	a.stdout = teeTo{copy: file, out: a.stdout}
	a.stderr = teeTo{copy: file, out: a.stderr}
	a.progress = &queue{out: a.stderr}
	return nil
}

// teeTo goes on printing when its copy cannot be written, as on a full disk.
type teeTo struct{ copy, out io.Writer }

func (t teeTo) Write(text []byte) (int, error) {
	_, _ = t.copy.Write(text)
	return t.out.Write(text)
}

// unusedFolder lets a job call run-upgrade twice with one --junit-dir, as upstream does.
func unusedFolder(dir string) string {
	unused := dir
	for n := 2; dir != ""; n++ {
		if _, err := os.Stat(filepath.Join(unused, dump.RecordingName)); err != nil {
			break
		}
		unused = filepath.Join(dir, fmt.Sprint("upgrade-", n))
	}
	return unused
}
