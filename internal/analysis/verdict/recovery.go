package verdict

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// recoveryProbe is enough of a run to measure its recovery. A search of hundreds of runs could
// not keep their whole results.
type recoveryProbe struct {
	own summary.Recovery
	// throws are a task that throws at the worst moment, after one checkpoint or another. There
	// are none if the job restarts by itself, or has completed no checkpoint.
	throws []summary.Probe
}

// newRecoveryProbe restores a run's largest checkpoint, which is the slowest to restore. It also restores
// the one that `compare` does, so that a verdict's recovery is never the shorter of the two, and those
// around the peak of a load that varies.
func newRecoveryProbe(run Run) *recoveryProbe {
	r, p := run.Result, &recoveryProbe{}
	failures := *r
	failures.Recoveries = summary.Failures(r.Recoveries)
	p.own = summary.RecoveryOf(&failures)

	median, ok := summary.MedianToRestore(run.Job, r)
	if !ok || run.Figures.Restarts > 0 {
		return p
	}
	candidates := append(summary.Since(r.Checkpoints, min(run.Job.Warmup, scheduleOf(run.Job).first)), median)
	largest := candidates[0]
	for _, c := range candidates {
		// A later one costs a longer run, so it must be clearly larger. The forecast sees to state that grows.
		if c.PersistedBytes-largest.PersistedBytes > largest.SizeBytes/50 || c.Duration > 2*largest.Duration+run.Figures.period/10 {
			largest = c
		}
	}
	// An expiry must not end the recovery early, or its length would stay unknown.
	patient := run.Job
	patient.Checkpointing.TolerableFailures = math.MaxInt32
	p.throws = []summary.Probe{summary.ProbeAfter(patient, r, median)}
	tried := []int64{median.ID}
	for _, c := range append(aroundPeak(run.Job, candidates), summary.StandIn(run.Job, r, largest)) {
		if !slices.Contains(tried, c.ID) {
			tried, p.throws = append(tried, c.ID), append(p.throws, summary.ProbeAfter(patient, r, c))
		}
	}
	return p
}

// aroundPeak are the checkpoints after which a failure meets the job's highest load. An early one leaves the
// job to catch up during the peak. A later one makes it do more of the peak's records again.
func aroundPeak(job model.Job, completed []model.Checkpoint) (around []model.Checkpoint) {
	from, to, varies := summary.Peak(job)
	if !varies {
		return nil
	}
	for _, latest := range []time.Duration{from, from + Period(job), to - Period(job)} {
		last := completed[0]
		for _, c := range completed {
			if c.Trigger.Duration() <= latest && c.Trigger > last.Trigger {
				last = c
			}
		}
		around = append(around, last)
	}
	return around
}

// Tried is a recovery that was measured, and what it followed.
type Tried struct {
	After string
	summary.Recovery
}

// RecoveryMeasured reports whether [Figures.MeasureRecovery] has nothing left to do.
func (f Figures) RecoveryMeasured() bool { return f.unmeasured == nil }

// MeasureRecovery finds the longest recovery: that of the scenario's own failures, or of one at the
// worst moment. There a task throws, and so does each way of losing a TaskManager that the scenario has.
// It returns the work that this took.
func (f *Figures) MeasureRecovery(ctx context.Context, options model.Options) (events int64, err error) {
	if f.RecoveryMeasured() {
		return 0, nil
	}
	p := f.unmeasured
	for _, probe := range p.throws {
		cost, work, err := probe.Run(ctx, options)
		if events += work; err != nil {
			return events, err
		}
		if f.thrown.Slowest == nil || cost.Slowest != nil && cost.Slowest.Total > f.thrown.Slowest.Total {
			f.throw, f.thrown = probe, cost
		}
		f.takeInRecovery(cost)
	}
	all := []Tried{{"The slowest of the scenario's own", p.own}, {"A task fails", f.thrown}}
	for _, failure := range lossesOf(f.throw.Job) {
		probe := f.throw
		failure.At, failure.WorstMoment = probe.Failure.At, true
		probe.Failure = failure
		cost, work, err := probe.Run(ctx, options)
		if events += work; err != nil {
			return events, err
		}
		all = append(all, Tried{"The scenario's lost TaskManager, at the worst moment", cost})
	}
	f.unmeasured = nil
	for _, tried := range all {
		f.takeInRecovery(tried.Recovery)
	}
	f.Recoveries = slices.DeleteFunc(all, func(t Tried) bool { return t.Slowest == nil })
	return events, nil
}

// lossesOf are the different ways in which a scenario loses a TaskManager.
func lossesOf(job model.Job) (all []model.Failure) {
	const most = 2
	for _, f := range job.Failures {
		alike := func(other model.Failure) bool {
			return other.SilentFor == f.SilentFor && *cmp.Or(other.BackAfter, new(time.Duration)) == *cmp.Or(f.BackAfter, new(time.Duration))
		}
		givenUp := f.SilentFor == 0 || f.SilentFor > job.Failover.Heartbeat.Timeout
		if f.TaskManager != nil && givenUp && len(all) < most && !slices.ContainsFunc(all, alike) {
			all = append(all, f)
		}
	}
	return all
}

func (f *Figures) takeInRecovery(cost summary.Recovery) {
	r := cost.Slowest
	if r == nil {
		return
	}
	if r.Total > f.RecoveryTime() {
		f.Recovery, f.RecoveryCutShort, f.RecoveryParts, f.RecoveryCause = &r.Total, !r.Recovered || f.shortened > 0, &r.Parts, r.Cause
	}
	f.ExpiredInRecovery, f.GivesUp = max(f.ExpiredInRecovery, cost.Expired), f.GivesUp || cost.GivesUp
	f.Restoring, f.Drain = max(f.Restoring, cost.Restoring()), max(f.Drain, cost.Drain.Max)
}

// MeasureLoss adds what a killed TaskManager costs, if another stands by. It follows [Figures.MeasureRecovery].
func (f *Figures) MeasureLoss(ctx context.Context, options model.Options) (events int64, err error) {
	probe := f.throw
	if probe.Job.Duration == 0 || f.Loss != nil {
		return 0, nil
	}
	probe.Failure.TaskManager = new(0)
	cost, events, err := probe.Run(ctx, options)
	if r := cost.Slowest; r != nil {
		f.Loss = &Loss{Recovery: r.Total, CutShort: !r.Recovered || f.shortened > 0, Restarts: r.Restarts, GivesUp: cost.GivesUp}
		f.Recoveries = append(slices.Clip(f.Recoveries), Tried{"A TaskManager is killed, and another stands by", cost})
	}
	return events, err
}

// Loss is the recovery from a TaskManager that is killed at the worst moment, while another stands by.
type Loss struct {
	Recovery model.Millis `json:"recovery_ms"`
	CutShort bool         `json:"cut_short"`
	Restarts int          `json:"restarts"`
	// GivesUp says that the job's restart strategy ends it before that.
	GivesUp bool `json:"gives_up"`
}

// Sentences are for a goal that holds only a task's failure to account. The Loss may be nil.
func (l *Loss) Sentences(goal model.Millis) []string {
	switch {
	case l == nil || l.Recovery <= goal && !l.GivesUp:
		return nil
	case l.GivesUp:
		return []string{"The goal for the recovery is for a task that throws. A killed TaskManager takes more restarts than the restart strategy allows."}
	}
	return []string{fmt.Sprintf("The goal for the recovery is for a task that throws. A killed TaskManager takes %s and %s; to bound that, add one to the failures.",
		units.Plural(l.Restarts, "restart"), OrMore(l.Recovery, l.CutShort))}
}

// largestParts ends a clause with those that take most of the recovery.
func (f Figures) largestParts() string {
	if f.RecoveryParts == nil {
		return ""
	}
	parts, took := slices.Clone(summary.Parts), *f.RecoveryParts
	slices.SortStableFunc(parts, func(a, b summary.Part) int { return cmp.Compare(b.In(took), a.In(took)) })
	var texts []string
	for _, part := range parts[:2] {
		if part.In(took) >= f.RecoveryTime()/10 {
			texts = append(texts, part.Label+" takes "+units.Millis(part.In(took)))
		}
	}
	return "; " + strings.Join(texts, ", and ")
}
