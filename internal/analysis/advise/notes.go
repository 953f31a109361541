package advise

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/text/words"
	"github.com/ckptsim/ckptsim/model"
)

// notes are about the search as a whole, the most important first. Most are
// about the best of the trials shown: the first answer, or the nearest miss.
func (s *search) notes(shown []*trial) []string {
	best := shown[0]
	all := slices.Concat([]string{s.interruptedNote(), s.versionNote(shown), s.reductionNote(shown)}, s.withheldNotes(best), []string{
		s.leftNote(best), s.remedyNote(best), s.gapNote(best), s.sizeNote(best), s.harmfulNote(best), lostNote(best),
		s.unalignedNote(best), s.backpressureNote(best), s.doubtsNote(best), s.budgetNote(best),
	})
	return slices.DeleteFunc(all, func(note string) bool { return note == "" })
}

func (s *search) interruptedNote() string {
	if !s.interrupted {
		return ""
	}
	return fmt.Sprintf("The search was interrupted after %s, so a better answer may exist.", units.Plural(s.budget.runs, "run"))
}

func (s *search) reductionNote(shown []*trial) string {
	reductions := []*model.Reduction{s.now.figures.Reduction}
	for _, t := range shown {
		reductions = append(reductions, t.figures.Reduction)
	}
	return runs.ReductionNote(reductions...)
}

func (s *search) withheldNotes(best *trial) (notes []string) {
	for _, w := range s.withheld {
		note := "Not offered: " + words.Stop(w.Reason)
		if len(s.Verdict.Unsaid([]string{w.Reason})) == 0 || slices.Contains(s.hazardWarnings(best), "Warning: "+words.Stop(w.Reason)) {
			note = "Not offered: changes that build on " + w.Key + ", for the reason above."
		}
		if w.Allowable {
			note += " --allow-hazards lets it in."
		}
		notes = append(notes, note)
	}
	return notes
}

func (s *search) leftNote(best *trial) string {
	if s.meets(best) || best == s.now || best.why == nil || !s.tooSlow(best) {
		return ""
	}
	return "What is left in the nearest miss: " + s.whyOf(best)
}

// gapNote is for a miss of the gap alone, which is a goal that the user may not have set.
func (s *search) gapNote(best *trial) string {
	if !s.missesOnlyTheGap(best) {
		return ""
	}
	return "In a gap, exactly-once sinks commit nothing. If the job can bear that, raise --max-gap."
}

func (s *search) missesOnlyTheGap(t *trial) bool {
	found := s.findings(t)
	return len(found) == 1 && found[0].Kind == verdict.TooRare
}

// onlyRare reports whether a trial's checkpoints are quick, and only too far apart.
func (s *search) onlyRare(t *trial) bool {
	return s.missesOnlyTheGap(t) && t.figures.Longest < millis(verdict.Period(t.job))
}

// onlyLater reports whether a trial's checkpoints are well now, and all its trouble is in a failure or ahead.
func (s *search) onlyLater(t *trial) bool {
	later := []verdict.Kind{verdict.SlowRecovery, verdict.Outgrows, verdict.FailsTooOften}
	return !slices.ContainsFunc(s.findings(t), func(f verdict.Finding) bool { return !slices.Contains(later, f.Kind) })
}

func (s *search) sizeNote(best *trial) string {
	total := stateOf(s.job)
	if s.meets(best) || s.Goals.Size == 0 || total <= s.Goals.Size {
		return ""
	}
	return fmt.Sprintf("The job's state alone is %s, so no setting meets the goal for size.", units.Size(total))
}

// harmfulNote warns of a simpler change that seems to meet the goals, since the
// reader may think of it too.
func (s *search) harmfulNote(best *trial) string {
	harmful := slices.DeleteFunc(slices.Clone(s.history), func(t *trial) bool { return !s.checkpointsWell(t) || s.harm(t) == "" })
	if len(harmful) == 0 || !s.works(best) || s.checkpointsWell(s.now) {
		return ""
	}
	t := slices.MinFunc(harmful, simpler)
	if simpler(t, best) > 0 {
		return ""
	}
	return fmt.Sprintf("Do not just %s: checkpoints then meet the goal, but %s.", title(t), verdict.Claim(s.harm(t)))
}

// unalignedAlone is the trial that only turns unaligned checkpoints on, if there was one.
func (s *search) unalignedAlone() *trial {
	i := slices.IndexFunc(s.history, func(t *trial) bool {
		return len(t.moves) == 1 && t.moves[0].lever.name == unalignedLever && t.moves[0].setting == 0
	})
	if i < 0 || persists(s.job) {
		return nil
	}
	return s.history[i]
}

// unalignedNote says so when the answer that everybody tries first is none.
func (s *search) unalignedNote(best *trial) string {
	if s.job.Policy.New == nil && s.job.Checkpointing.Mode == model.AtLeastOnce && best != s.now {
		return "Unaligned checkpoints will not help: Flink turns them off under AT_LEAST_ONCE."
	}
	t := s.unalignedAlone()
	if t == nil {
		return s.now.why.NoCure
	}
	if s.checkpointsWell(t) || s.checkpointsWell(s.now) || s.silent(s.now) || s.onlyRare(s.now) || s.onlyLater(s.now) || s.outOfRange(s.now) {
		return ""
	}
	misses := claims(verdict.Clauses(s.findings(t)))
	if s.outOfRange(t) {
		if t == best {
			return ""
		}
		return "Unaligned checkpoints alone may not help enough: " + misses + "."
	}
	note := "Unaligned checkpoints alone will not help enough: " + misses + "."
	if t.figures.AtLeast > 0.9*s.now.figures.AtLeast {
		note = strings.Replace(note, " enough", "", 1)
	}
	if !s.tooSlow(t) || t == best {
		return note
	}
	// An explanation with the same cause as now would only repeat it.
	if t.why != nil && t.why.Cause != s.now.why.Cause {
		return note + " " + t.why.Summary
	}
	if noCure := cmp.Or(t.why, s.now.why).NoCure; noCure != "" {
		return noCure + " With unaligned checkpoints alone, " + misses + "."
	}
	return note
}

func lostNote(best *trial) string {
	if best.figures.Lost == 0 || best.figures.Restarts > 0 {
		return ""
	}
	return fmt.Sprintf("Not counted as failed: %s under way at one of the scenario's own failures.",
		units.Plural(best.figures.Lost, "checkpoint"))
}

// backpressured is the share of the time from which a job counts as such, as in the web UI.
const backpressured = 0.1

// backpressureNote is for a job that is backpressured even without checkpoints.
func (s *search) backpressureNote(best *trial) string {
	share := best.figures.Backpressured
	if share <= backpressured || best.figures.Behind > 0 || s.free != nil && s.free.Backpressured <= backpressured {
		return ""
	}
	note := fmt.Sprintf("No checkpoint option removes backpressure, which stays at %s", units.Percent(share))
	if why := s.now.why; why.Bottleneck != "" && why.Cause.Queued() {
		return note + ": " + why.Bottleneck + " needs less load."
	}
	return note + "."
}

func (s *search) doubtsNote(best *trial) string {
	d := s.doubts
	if best.standing == nil || s.asItIs.Fit != nil {
		return ""
	}
	note := "The scenario marks no number as guessed, so its costs were taken as the uncertain inputs."
	if d.marked {
		note = "The uncertain inputs are the scenario's guesses: " + words.SomeOf(d.varied) + "."
	}
	if len(d.fixed) > 0 {
		note += " Guessed, but not varied: " + words.SomeOf(d.fixed) + "."
	}
	return note
}

func (s *search) budgetNote(best *trial) string {
	if !s.budget.cut || s.interrupted || best.standing != nil && !s.budget.large && s.enough() {
		return ""
	}
	return fmt.Sprintf("The search stopped after %s, with changes left untried. Raise --effort to try more.", units.Plural(s.budget.runs, "run"))
}
