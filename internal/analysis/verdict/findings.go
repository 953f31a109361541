package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/forecast"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/text/words"
	"github.com/ckptsim/ckptsim/model"
)

// Kind names a sort of finding. That of a hazard or a hard limit is the ID of its row.
type Kind string

// The kinds. They are in the JSON, so they never change.
const (
	Refused             Kind = "refused"
	NoCheckpoints       Kind = "no-checkpoints"
	CheckpointsFail     Kind = "checkpoints-fail"
	JobFails            Kind = "job-fails"
	FallsBehind         Kind = "falls-behind"
	Starved             Kind = "starved"
	LoopsAfterRestore   Kind = "restore-loop"
	TooSlow             Kind = "duration"
	TooLarge            Kind = "size"
	TooRare             Kind = "gap"
	SlowRecovery        Kind = "recovery"
	LongPause           Kind = "long-pause"
	TransactionTimesOut Kind = "transaction-times-out"
	Outgrows            Kind = "outgrows"
	FailsTooOften       Kind = "fails-too-often"

	Unsettled   Kind = "unsettled"
	AtCapacity  Kind = "at-capacity"
	Narrow      Kind = "narrow"
	NotModelled Kind = "not-modelled"
	Silent      Kind = "not-in-file"
	PoorFit     Kind = "poor-fit"
	OutOfRange  Kind = "range"
)

// Finding is one reason why a job is not known to be well.
type Finding struct {
	Kind Kind `json:"kind"`
	// Status is Problems or Unknown: what this finding alone would make the verdict.
	Status Status `json:"verdict"`
	// Text is a sentence. Up to any colon it is a claim, and after it the grounds.
	Text string `json:"text"`
	// Cause is that of a failure of the real job.
	Cause observed.Cause `json:"cause,omitzero"`
	// Evidence is nil for what the job's settings show, and for what was observed.
	Evidence *Evidence `json:"evidence,omitempty"`

	clause string // Text, to go into a longer sentence
	// warnings are parts of the loader's warnings that say the same.
	warnings []string
	// stops says that the real job would not run as the simulated one does.
	stops bool
	// figure is the real job's, where it is past a goal. ofState says that growing state is behind a trend.
	figure, goal float64
	ofState      bool
	// unlisted says that it is of failures which Flink counts, but no longer lists.
	unlisted bool
}

// Evidence names the run that shows a finding, so that anyone can repeat it.
type Evidence struct {
	Seed      uint64       `json:"seed"`
	Simulated model.Millis `json:"simulated_ms"`
	// Checkpoint is the ID of the first that failed, or 0.
	Checkpoint int64 `json:"checkpoint,omitzero"`
}

// newFinding returns one that the job's settings show, from a clause.
func newFinding(kind Kind, status Status, clause string) Finding {
	return Finding{Kind: kind, Status: status, Text: words.Sentence(clause), clause: clause, warnings: []string{clause}}
}

func (f Figures) finding(kind Kind, status Status, format string, args ...any) Finding {
	found := newFinding(kind, status, fmt.Sprintf(format, args...))
	found.Evidence = &Evidence{Seed: f.seed, Simulated: f.Simulated}
	if kind == CheckpointsFail {
		found.Evidence.Checkpoint = f.firstFailed
	}
	return found
}

func (f Finding) onSeed(seed uint64) Finding {
	f.clause = fmt.Sprintf("on seed %d, %s", seed, f.clause)
	f.Text = words.Sentence(f.clause)
	return f
}

// Clauses gives each finding in lower case and with no full stop. It is never nil.
func Clauses(findings []Finding) []string {
	all := []string{}
	for _, f := range findings {
		all = append(all, f.clause)
	}
	return all
}

// Claim is a clause without the grounds that follow its colon.
func Claim(clause string) string {
	claim, _, _ := strings.Cut(clause, ": ")
	return claim
}

// starvedShare is the share of the throughput without checkpoints below which a job does not work.
const starvedShare = 0.5

// Findings lists what one run shows, the gravest first.
func (g Goals) Findings(f Figures) (all []Finding) {
	miss := func(found bool, kind Kind, format string, args ...any) {
		if found {
			all = append(all, f.finding(kind, Problems, format, args...))
		}
	}
	if f.period == 0 {
		miss(true, NoCheckpoints, "the job takes no checkpoints, so a failure loses all its state: execution.checkpointing.interval is not set")
		return all
	}
	miss(f.Failed > 0, CheckpointsFail, "%s", f.failures())
	miss(f.Failed == 0 && f.Dead, JobFails, "the job fails for good: its restart strategy gives up")
	miss(f.Paused, LongPause, "a pause outlasts the heartbeat's timeout, so the TaskManager is given up and the job restarts: raise heartbeat.timeout, or shorten the pause")
	miss(f.lostRecords > 0, TransactionTimesOut, "%s are lost: their transactions time out before the commit", units.Plural(f.lostRecords, "record"))
	miss(f.Failed == 0 && f.Restarts > 0 && !f.Paused, TransactionTimesOut, "the job restarts %s: a sink's transaction times out while it is written to", units.Plural(f.Restarts, "time"))
	miss(f.Behind > 0, FallsBehind, "the job falls ever further behind: its lag grows by %s of the %s records that arrive each second, and %s sets the pace",
		units.Number(float64(f.Behind)), units.Number(float64(f.Arriving)), f.Busiest)
	miss(f.Throughput < starvedShare*f.free, Starved, "checkpoints take most of the job's time: its throughput is only %s, against %s with none",
		units.Rate(f.Throughput), units.Rate(f.free))
	recovery := OrMore(f.RecoveryTime(), f.RecoveryCutShort)
	miss(f.Failed == 0 && f.ExpiredInRecovery > f.tolerable, LoopsAfterRestore,
		"after a restore, the job restarts again and again: checkpoints expire before the recovery of %s is over", recovery)

	if g.Duration > 0 && f.Measured > 0 {
		miss(f.AtLeast > g.Duration, TooSlow, "the %s is %s", f.slowName(), against(units.Millis(f.AtLeast), units.Millis(g.Duration)))
		miss(f.AtLeast <= g.Duration && f.Spell > g.Duration, TooSlow, "%d checkpoints in a row take %s or more, from %s on: the goal is %s",
			spellLength, units.Millis(f.Spell), units.Millis(f.spellFrom), units.Millis(g.Duration))
	}
	miss(g.Size > 0 && f.Size > g.Size, TooLarge, "the p90 size is %s", against(units.Size(f.Size), units.Size(g.Size)))
	miss(f.Gap > g.gap(f.period) && !f.Dead && (f.completed > 0 || f.Failed == 0), TooRare,
		"no checkpoint completes for %s", against(OrMore(f.Gap, f.GapCutShort), units.Millis(g.gap(f.period))))
	if g.Recovery > 0 {
		miss(f.RecoveryTime() > g.Recovery, SlowRecovery, "recovery takes %s%s", against(recovery, units.Millis(g.Recovery)), f.largestParts())
		miss(f.GivesUp && !f.Dead, SlowRecovery, "the job does not recover from a failure: its restart strategy gives up")
		miss(f.ExpiredInRecovery > 0 && f.ExpiredInRecovery <= f.tolerable, SlowRecovery, "a checkpoint expires during the recovery")
		if len(all) == 0 && f.shortened == 0 && f.RecoveryMeasured() && (f.Recovery == nil || f.RecoveryCutShort) {
			all = append(all, f.finding(SlowRecovery, Unknown, "no recovery could be measured to its end"))
		}
	}

	all = append(all, f.findingsAhead()...)
	if failsAtRandom := f.Ahead != nil && f.Ahead.Failures != nil; f.shortened > 0 && len(all) == 0 && (g.Recovery > 0 || failsAtRandom) {
		all = append(all, f.finding(SlowRecovery, Unknown, "a recovery is quicker than on Flink: %s", f.Shortened()))
	}
	if f.risksPause > 0 && len(all) == 0 {
		all = append(all, f.finding(LongPause, Unknown, "a pause comes near the heartbeat's timeout of %s: chance decides whether the TaskManager is given up", units.Duration(f.risksPause)))
	}
	switch u := f.unsettled; {
	case f.Failed > 0 || f.Restarts > 0:
	case u.kind == AtCapacity:
		all = append(all, f.finding(u.kind, Unknown, "the job has no capacity to spare: %s", u.why))
	case u.kind == Unsettled:
		all = append(all, f.finding(u.kind, Unknown, "the run has not settled after %s: %s", units.Millis(f.Simulated), u.why))
	}
	return all
}

// slowName tells AtLeast from the p90 after the warm-up, where they differ.
func (f Figures) slowName() string {
	if units.Millis(f.AtLeast) != units.Millis(f.Summary.Duration.P90) {
		return "p90 duration at worst"
	}
	return "p90 duration"
}

// findingsAhead are those of the forecast.
func (f Figures) findingsAhead() (all []Finding) {
	if f.noForecast && f.Measured > 0 {
		return []Finding{f.finding(Outgrows, Unknown, "no forecast could be made: the later job is too large to simulate")}
	}
	if limit, ok := f.Ahead.First(); ok {
		all = append(all, f.finding(Outgrows, Problems, "%s", f.Ahead.Warning(limit)))
	} else if p, near := f.Ahead.NearTimeout(f.Timeout); near {
		all = append(all, f.finding(Narrow, Unknown, "as the state grows, checkpoints come too near the timeout of %s: in %s they take %s, and the forecast's error may add the rest",
			units.Millis(f.Timeout), forecast.About(p.After), units.Millis(p.Longest)))
	}
	if f.Ahead == nil || f.Ahead.Failures == nil || f.Behind > 0 {
		return all
	}
	// Failures come in clusters, so from half of the time on the lag can grow very long.
	const doubtful = 0.5
	switch cost := f.Ahead.Failures; {
	case cost.Lifetime != nil:
		all = append(all, f.finding(JobFails, Problems, "the job fails for good in about %s: with a failure every %s, its restart strategy gives up", forecast.About(*cost.Lifetime), units.Millis(cost.Between)))
	case cost.Share >= 1:
		all = append(all, f.finding(FailsTooOften, Problems, "the job fails more often than it can recover: every %s, and a recovery takes %s", units.Millis(cost.Between), cost.Mean()))
	case cost.FatalShare > 0:
		all = append(all, f.finding(JobFails, Unknown, "the job may fail for good: within %s its restart strategy gives up on %s of the seeds", forecast.About(f.Ahead.Horizon), units.Percent(cost.FatalShare)))
	case cost.Share >= doubtful || cost.CutShort:
		all = append(all, f.finding(FailsTooOften, Unknown, "the job may not recover between its failures: they come every %s, and a recovery takes %s", units.Millis(cost.Between), cost.Mean()))
	}
	return all
}

// against sets a figure beside the goal that it misses. Rounding may make them look equal.
func against(figure, goal string) string {
	if figure == goal {
		figure = "just over " + figure
	}
	return figure + ": the goal is " + goal
}

// OrMore prints a time that may be a lower bound.
func OrMore(d model.Millis, lowerBound bool) string {
	if lowerBound {
		return units.Millis(d) + " or more"
	}
	return units.Millis(d)
}

// failures is the clause on a run's failed checkpoints, and what they do to the job.
func (f Figures) failures() string {
	var what []string
	if n := f.Failed - f.savepoints; n > 0 {
		what = append(what, units.Plural(n, "checkpoint"))
	}
	if f.savepoints > 0 {
		what = append(what, units.Plural(f.savepoints, "savepoint"))
	}
	verb := "fail"
	if f.expired == f.Failed {
		verb = "expire"
	}
	if f.Failed == 1 {
		verb += "s"
	}
	text := strings.Join(what, " and ") + " " + verb
	if f.completed == 0 {
		text += ", none completes"
	}
	switch {
	case f.Dead:
		text += ", and the job fails for good"
	case f.Restarts == 1:
		text += ", and the job restarts"
	case f.Restarts > 1:
		text += ", and the job restarts " + units.Plural(f.Restarts, "time")
	}
	return text
}

// hazards are the findings of the job's settings and their deployment, and of Flink's limits in any of its runs.
func (c Case) hazards(all []Figures) []Finding {
	found := append(hazard.Find(c.Job, c.Config), c.OfDeployment()...)
	for _, f := range all {
		found = append(found, hazard.OfRun(c.Job, c.Config, f.Seen())...)
	}
	return OfHazards(found)
}

// OfHazards makes one finding of each sort of hazard, the gravest. A mere caveat makes none.
func OfHazards(hazards []hazard.Hazard) (all []Finding) {
	for _, bearing := range []hazard.Bearing{hazard.Problem, hazard.Doubt} {
		for _, h := range hazards {
			if h.Bearing == bearing && !slices.ContainsFunc(all, func(f Finding) bool { return f.Kind == Kind(h.ID) }) {
				f := newFinding(Kind(h.ID), statusOf[bearing], h.String())
				f.stops = bearing == hazard.Problem && (h.Harm == hazard.Fails && h.ID != hazard.IDStorage || h.Harm == hazard.Refused)
				all = append(all, f)
			}
		}
	}
	return all
}

var statusOf = map[hazard.Bearing]Status{hazard.Problem: Problems, hazard.Doubt: Unknown}

// Refusals are the settings with which Flink would not start the job, though it can be simulated.
func (c Case) Refusals() (all []Finding) {
	var refused problem.List
	c.Config.Refuse(&refused)
	for _, p := range refused.All() {
		f := newFinding(Refused, Problems, "Flink would not start the job: "+p.Text)
		f.warnings, f.stops = []string{p.Text}, true
		all = append(all, f)
	}
	return all
}

// doubts are the reasons to think that the simulated job is not the real one.
func (c Case) doubts() (all []Finding) {
	for _, gap := range append(c.Config.Unmodelled(c.Job), c.Gaps...) {
		f := newFinding(NotModelled, Unknown, gap.String())
		f.warnings = []string{gap.Key + " is not modelled", gap.Reason}
		all = append(all, f)
	}
	return append(all, c.poorFit()...)
}
