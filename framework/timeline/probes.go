package timeline

import "github.com/upgradecheck/upgradecheck/framework/recording"

func (t *Timeline) addProbe(run recording.Probe) {
	if run.Node == "" {
		t.Probes[run.Backend] = appendRun(t.Probes[run.Backend], run)
		return
	}
	if t.NodeProbes[run.Name] == nil {
		t.NodeProbes[run.Name] = map[string][]recording.Probe{}
	}
	t.NodeProbes[run.Name][run.Node] = appendRun(t.NodeProbes[run.Name][run.Node], run)
}

// appendRun joins runs with one result, so that hours of health are one.
func appendRun(runs []recording.Probe, run recording.Probe) []recording.Probe {
	if len(runs) == 0 {
		return append(runs, run)
	}
	last := &runs[len(runs)-1]
	if !run.To.After(last.To) {
		return runs
	}
	sameResult := last.Result == run.Result && last.Error == run.Error
	if sameResult && last.To.Equal(run.From) && last.Retried+run.Retried == 0 {
		last.To = run.To
		last.Samples += run.Samples
		return runs
	}
	return append(runs, run)
}
