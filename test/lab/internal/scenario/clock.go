package scenario

import (
	"fmt"
	"slices"
)

// ShortTimers are the lab's timers that run out in seconds. Each of the others takes
// minutes, so that a slow machine does not make a healthy stand-in give up or complain.
type ShortTimers struct {
	// CVOLease and ControllerManagerLease are how long a leader may go without renewing.
	CVOLease, ControllerManagerLease bool
	// Retrieval is how long the CVO waits for a release to download.
	Retrieval bool
	// Drain is how long a drain lasts before its node is marked Degraded.
	Drain bool
	// Inertia is how long an operator sees trouble before it calls itself Degraded.
	Inertia bool
}

// tighten adds a line of the suite's config. Lines that set the same key agree, so scenarios combine in any order.
func (p *Plan) tighten(line string) {
	if !slices.Contains(p.Budgets, line) {
		p.Budgets = append(p.Budgets, line)
	}
}

// ExpectFaults is for a lab that faults may be aimed at.
func (p *Plan) ExpectFaults() {
	p.Short.CVOLease = true
	for _, tighten := range p.UnderFaults {
		tighten()
	}
}

// expectStall has the run name the cause and end soon after the upgrade has stopped.
func (p *Plan) expectStall() {
	p.tighten("{stallTimeout: 40s, patience: 30s}")
}

// expectRefusal has the run end soon after a request that is never accepted.
func (p *Plan) expectRefusal() {
	p.tighten("budgets: {acknowledgement: {warn: 5s, fail: 25s}}")
}

func (p *Plan) expectSlowOperator(name string) {
	p.tighten(fmt.Sprintf("budgets: {operators: {%s: {warn: 19s, fail: 20s}}}", name))
}

func (p *Plan) expectStuckOperator(name string) {
	p.expectStall()
	p.expectSlowOperator(name)
}

func (p *Plan) expectBlockedDrain() {
	p.expectStall()
	p.tighten("budgets: {drain: {warn: 29s, fail: 30s}}")
	p.Short.Drain = true
}

func (p *Plan) expectOutage(backends ...string) {
	for _, backend := range backends {
		p.tighten(fmt.Sprintf("budgets: {backends: {%s: {warn: 1s, fail: 3s}}}", backend))
	}
}
