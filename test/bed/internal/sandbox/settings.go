package sandbox

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// notSettings can be written, but are a counter and a command.
var notSettings = []string{"kernel/ns_last_pid", "vm/stat_refresh"}

// settings are the values of the files under /proc/sys that can be both read and written.
type settings map[string]string

func readSettings(procSys fs.FS) settings {
	values := settings{}
	_ = fs.WalkDir(procSys, ".", func(name string, entry fs.DirEntry, err error) error { // what cannot be read is left out
		if err != nil || entry.IsDir() || slices.Contains(notSettings, name) {
			return nil
		}
		info, err := entry.Info()
		if err != nil || info.Mode()&0o600 != 0o600 {
			return nil
		}
		if value, err := fs.ReadFile(procSys, name); err == nil {
			values[name] = strings.TrimSpace(string(value))
		}
		return nil
	})
	return values
}

// compare passes over settings that came or went, as those of a network interface do.
func (s settings) compare(later settings) error {
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		value, present := later[name]
		if present && value != s[name] {
			changes = append(changes, fmt.Sprintf("/proc/sys/%s was %q and is %q", name, s[name], value))
		}
	}
	if len(changes) == 0 {
		return nil
	}
	return fmt.Errorf("the machine's settings changed while the bed ran:\n  %s", strings.Join(changes, "\n  "))
}
