package measure

import "slices"

func MonitorNames() (names []string) {
	for _, m := range monitors {
		names = append(names, m.name)
	}
	return names
}

// BreakMonitor has one panic until it is restored.
func BreakMonitor(name string) (restore func()) {
	i := slices.Index(MonitorNames(), name)
	sound := monitors[i]
	monitors[i].measure = func(*Upgrade) { panic("a bug") }
	return func() { monitors[i] = sound }
}
