// Package hazard knows what goes wrong on real Flink although the simulation shows
// nothing wrong: a sink loses data, a hard limit is passed, or a restore fails.
//
// [Find] reads a job's settings, [OfRun] a run of it, and [OfChange] the step from
// one job to another. Each goes through a list of rules. The rules that need only
// an operator's name and a setting are the table in table.go.
package hazard

import (
	"cmp"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/model"
)

// Harm is what comes of a hazard.
type Harm string

// The harms.
const (
	LosesData Harm = "can lose data"
	Refused   Harm = "is refused" // the job does not start
	Fails     Harm = "fails"      // the setting does not work, or checkpoints do not
	Unsafe    Harm = "is unsafe"
)

// Bearing is what a hazard means for the verdict on a job.
type Bearing int

// The bearings, the gravest first.
const (
	Problem Bearing = iota // the harm follows from what is known of the job
	Doubt                  // the harm depends on something that is not known
	Caveat                 // the job is well, but its operator must know this
)

// The IDs of the hazards that other packages refer to.
const (
	IDStorage     = "jobmanager-storage"
	IDNetwork     = "network-buffers"
	IDHeap        = "heap"
	IDTransaction = "kafka-transaction"
	IDKeyGroups   = "key-groups"
	IDIdle        = "idle-partition"
	IDRequests    = "storage-requests"
)

// Hazard is a rule that holds for a job.
type Hazard struct {
	ID      string // of the rule
	Key     string // the unsafe option, by its newest key, or the path of a vertex's field
	Seen    string // the name of the vertex or the operator that it is about, if any
	Harm    Harm
	Bearing Bearing
	// Unwise marks a Caveat that advice must not bring in. Quiet marks one that
	// only informs, so that it is no warning.
	Unwise, Quiet bool
	// Why is a clause that gives the cause, and Mend one that says what to do.
	// Source is the report of a bug. Each may be empty.
	Why, Mend, Source string
	// Needs is the key of an option that must be true for the job to start at all, or "".
	Needs string
	// Within, if not 0, is the limit that the time between checkpoints passes.
	Within time.Duration

	claim string // the clause that opens the warning
}

// String is the whole warning, with no full stop.
func (h Hazard) String() string {
	text := h.claim
	if h.Why != "" {
		text += ": " + h.Why
	}
	if h.Source != "" {
		text += " (" + h.Source + ")"
	}
	if h.Mend != "" {
		text += "; " + h.Mend
	}
	return text
}

// Setup is a job with the options that it was built from.
type Setup struct {
	Job    model.Job
	Config *flinkconf.Config
}

// onlyOptions reports whether the job is that of a config file, which has no
// length, and no vertices but one for each sink of a SQL script.
func (s Setup) onlyOptions() bool { return s.Job.Duration == 0 }

func (s Setup) checkpoints() bool { return s.Job.Checkpointing.Interval > 0 }
func (s Setup) unaligned() bool   { return flinkconf.Unaligned(s.Job) }

// period is the time between two triggers, when checkpoints are quick, with the
// option that decides it and words for that.
func (s Setup) period() (period time.Duration, key, words string) {
	c := s.Job.Checkpointing
	if c.MinPause > c.Interval {
		return c.MinPause, flinkconf.KeyMinPause, "a minimum pause of "
	}
	return c.Interval, flinkconf.KeyInterval, "a checkpoint interval of "
}

var (
	settingRules = []func(Setup) []Hazard{
		tableRows, tooWide, stateInMemory, noDirectory, memoryParts, stateOnHeap, networkBuffers,
		idlePartitions, rareCommits, patientCheckpoints, pastTheBrokers,
		rescalesItself, upgradesFromUnaligned, periodicSavepoints, rareForHealthCheck,
	}
	// widthRules are those of them that the parallelism decides.
	widthRules = []func(Setup) []Hazard{stateInMemory, stateOnHeap, networkBuffers, idlePartitions}
	runRules   = []func(Setup, Seen) []Hazard{checkpointInMemory, longTransactions, slowSavepoints, gapForHealthCheck, manyRequests}
)

// Find returns the hazards that the job's options set off, now or after one of its rescalings.
func Find(job model.Job, config *flinkconf.Config) (found []Hazard) {
	for _, rule := range settingRules {
		found = append(found, rule(Setup{job, config})...)
	}
	for rescaled := range job.Rescaled() {
		for _, rule := range widthRules {
			for _, h := range rule(Setup{rescaled, config}) {
				if h.claim = "after a rescaling, " + h.claim; !h.Among(found) {
					found = append(found, h)
				}
			}
		}
	}
	return found
}

// OfState returns the hard limits that the size of the job's state surely passes.
func OfState(job model.Job, config *flinkconf.Config) []Hazard {
	s := Setup{job, config}
	return slices.DeleteFunc(append(stateInMemory(s), stateOnHeap(s)...), func(h Hazard) bool { return h.Bearing != Problem })
}

// OfRun returns the hazards that only a run of the job shows.
func OfRun(job model.Job, config *flinkconf.Config, seen Seen) (found []Hazard) {
	s := Setup{job, config}
	if !s.checkpoints() {
		return nil
	}
	for _, rule := range runRules {
		found = append(found, rule(s, seen)...)
	}
	if len(found) == 0 {
		return nil
	}
	known := Find(job, config)
	return slices.DeleteFunc(found, func(h Hazard) bool { return h.Among(known) })
}

// Among reports whether some of the hazards is of h's rule, and at least as grave.
func (h Hazard) Among(hazards []Hazard) bool {
	return slices.ContainsFunc(hazards, func(other Hazard) bool { return other.ID == h.ID && other.Bearing <= h.Bearing })
}

// Warn warns of each hazard that [Find] finds, at the line of its option, or else at file.
func Warn(job model.Job, config *flinkconf.Config, file problem.Pos, problems *problem.List) {
	for _, h := range Find(job, config) {
		add := problems.Warnf
		if h.Quiet {
			add = problems.Notef
		}
		add(cmp.Or(config.Pos(h.Key), file), "%s", h)
	}
}
