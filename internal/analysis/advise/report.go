package advise

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

func (s *search) report(ctx context.Context) (*Report, error) {
	r := &Report{
		Header: runs.NewHeader(s.Scenario.Name, s.job.Seed), Variant: s.Scenario.Variants[0].Name,
		Goals: s.Goals, Why: s.why.Summary, Advice: []Advice{}, Exhausted: !s.budget.cut,
	}
	shown := s.ranked()
	missed := len(shown) == 0
	if missed {
		shown = []*trial{s.nearestMiss()}
	}
	if err := s.price(ctx, shown); err != nil {
		return nil, err
	}
	for _, t := range shown {
		if missed {
			r.NearestMiss = new(s.advice(t))
		} else {
			r.Advice = append(r.Advice, s.advice(t))
		}
	}
	var err error
	r.Notes, err = s.notes(ctx, shown[0])
	r.Now, r.Runs = s.now.figures, s.budget.runs
	return r, err
}

// price measures recovery, which the search did not unless a goal bounds it.
func (s *search) price(ctx context.Context, shown []*trial) error {
	if s.Goals.Recovery > 0 {
		return nil
	}
	if !slices.Contains(shown, s.now) {
		shown = append(slices.Clone(shown), s.now)
	}
	return batch.Each(ctx, len(shown), s.Options.Workers(),
		func(ctx context.Context, i int) (*model.Millis, error) {
			t := shown[i]
			return recoveryOf(ctx, t.job, t.figures.outline, s.Options.Model(t.job, i, len(shown)))
		},
		func(i int, recovery *model.Millis) error {
			shown[i].figures.Recovery = recovery
			return nil
		})
}

func (s *search) advice(t *trial) Advice {
	a := Advice{
		Set: map[string]string{}, Figures: t.figures, Misses: s.Goals.misses(t.figures),
		Seeds: []Check{}, Variations: []Check{}, Caveats: []string{}, changes: t.changes,
	}
	for _, c := range t.changes {
		a.Set[c.key] = c.value
	}
	var titles []string
	for _, m := range t.moves {
		setting := m.lever.settings[m.setting]
		titles = append(titles, setting.title)
		if caveat := cmp.Or(setting.caveat, m.lever.caveat); caveat != "" && !slices.Contains(a.Caveats, caveat) {
			a.Caveats = append(a.Caveats, caveat)
		}
	}
	title := cmp.Or(strings.Join(titles, "; "), "change nothing")
	a.Title = strings.ToUpper(title[:1]) + title[1:]
	if v := t.verdict; v != nil {
		a.Holds, a.Robust, a.Seeds, a.Variations, a.thin = v.holds, v.robust, v.seeds, v.variations, v.thin
	}
	if s.harmful(t.figures) {
		a.Caveats = append(a.Caveats, fmt.Sprintf("It costs %s of the throughput.", units.Percent(float64(1-t.figures.Throughput/s.now.figures.Throughput))))
	}
	return a
}

func (s *search) notes(ctx context.Context, best *trial) ([]string, error) {
	unaligned, err := s.unalignedNote(ctx, best)
	if err != nil {
		return nil, err
	}
	var left string
	if best.verdict == nil && best != s.now && s.Goals.Duration > 0 && best.figures.atLeast > s.Goals.Duration {
		if left, err = s.whySlow(ctx, best); left != "" {
			left = "What is left in the nearest miss: " + left
		}
	}
	all := []string{
		left, s.sizeNote(best), deadNote(best), lostNote(best), s.redoneNote(), unaligned,
		s.backpressureNote(best), s.doubtsNote(best), s.budgetNote(best),
	}
	return slices.DeleteFunc(all, func(note string) bool { return note == "" }), err
}

// whySlow explains a trial's slow checkpoint, if the job affords the runs.
func (s *search) whySlow(ctx context.Context, t *trial) (string, error) {
	if s.budget.large {
		return "", nil
	}
	result, err := model.Run(ctx, t.job, s.Options.Model(t.job, 0, 1))
	if err != nil || len(result.Checkpoints) == 0 {
		return "", err
	}
	why, err := s.explainRun(ctx, t.job, result)
	if err != nil {
		return "", err
	}
	return why.Summary, nil
}

// unalignedNote says so when the answer that everybody tries first is none.
func (s *search) unalignedNote(ctx context.Context, best *trial) (string, error) {
	if s.job.Policy.New == nil && s.job.Checkpointing.Mode == model.AtLeastOnce && best != s.now {
		return "Unaligned checkpoints will not help: Flink turns them off under AT_LEAST_ONCE.", nil
	}
	i := slices.IndexFunc(s.history, func(t *trial) bool {
		return len(t.moves) == 1 && t.moves[0].lever.name == unalignedLever && t.moves[0].setting == 0
	})
	if i < 0 || persists(s.job) {
		return s.why.NoCure, nil
	}
	t := s.history[i]
	if s.meets(t) {
		return "", nil
	}
	note := fmt.Sprintf("Unaligned checkpoints alone will not help enough: %s.", strings.Join(s.Goals.misses(t.figures), ", and "))
	if t.figures.atLeast > 0.9*s.now.figures.atLeast {
		note = strings.Replace(note, " enough", "", 1)
	}
	if t.figures.Failed == 0 && (s.Goals.Duration == 0 || t.figures.atLeast <= s.Goals.Duration) {
		return note, nil
	}
	why, err := s.whySlow(ctx, t)
	return strings.TrimSpace(note + " " + cmp.Or(why, s.why.NoCure)), err
}

func (s *search) sizeNote(best *trial) string {
	var state model.Bytes
	for _, v := range s.job.Vertices {
		state += v.State.Total
	}
	if best.verdict != nil || s.Goals.Size == 0 || state <= s.Goals.Size {
		return ""
	}
	return fmt.Sprintf("The job's state alone is %s, so no setting meets the goal for size.", units.Size(state))
}

func deadNote(best *trial) string {
	if !best.figures.dead {
		return ""
	}
	return "The job fails for good, since its restart strategy gives up. The figures are of the time before that; look at restart-strategy.type."
}

func (s *search) redoneNote() string {
	if s.now.figures.redone == 0 {
		return ""
	}
	return fmt.Sprintf("The throughput now counts work that the restarts throw away: %s records in this run.", units.Count(s.now.figures.redone))
}

func lostNote(best *trial) string {
	if best.figures.lost == 0 || best.figures.Restarts > 0 {
		return ""
	}
	return fmt.Sprintf("Not counted as failed: %s under way at one of the scenario's own failures, which no setting prevents.",
		plural(best.figures.lost, "checkpoint"))
}

// backpressured is the share of the time from which a job counts as such, as in the web UI.
const backpressured = 0.1

func (s *search) backpressureNote(best *trial) string {
	if s.now.figures.backpressured <= backpressured {
		return ""
	}
	note := "No checkpoint option removes backpressure"
	if share := best.figures.backpressured; share > backpressured {
		note += fmt.Sprintf(": the job is still backpressured %s of the time", units.Percent(share))
	}
	if b := s.why.Bottleneck; b != "" && s.why.Cause.Queued() {
		return note + ". That takes less load on " + b + ", or more capacity."
	}
	return note + "."
}

func (s *search) doubtsNote(best *trial) string {
	d := s.doubts
	if best.verdict == nil {
		return ""
	}
	note := "The scenario marks no number as guessed, so its costs were taken as the uncertain inputs."
	if d.marked {
		note = "The uncertain inputs are the scenario's guesses: " + someOf(d.varied) + "."
	}
	if len(d.fixed) > 0 {
		note += " Guessed, but not varied: " + someOf(d.fixed) + "."
	}
	return note
}

func someOf(paths []string) string {
	const most = 4
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}

func (s *search) budgetNote(best *trial) string {
	if !s.budget.cut || best.verdict != nil && !s.budget.large && s.enough() {
		return ""
	}
	return fmt.Sprintf("The job is large, so the search stopped after %s with changes left untried. "+
		"Raise --effort, or shorten the duration.", plural(s.budget.runs, "run"))
}
