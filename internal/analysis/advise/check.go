package advise

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/model"
)

// verdict is how a trial that meets the goals fares in other runs.
type verdict struct {
	seeds, variations []Check
	holds, robust     bool
	// thin says that the seeds come so near a bound that another might pass it.
	thin bool
	// harmful says that it meets the goals at the cost of throughput.
	harmful bool
}

func (v *verdict) safe() bool { return v.holds && !v.thin && !v.harmful }

// accept checks a trial, and adds it to the answers.
func (s *search) accept(ctx context.Context, t *trial) error {
	var jobs []model.Job
	var checks []Check
	seeds := s.budget.seeds()
	for i := range seeds {
		job := t.job
		job.Seed += uint64(i) + 1
		jobs, checks = append(jobs, job), append(checks, Check{Name: fmt.Sprint("seed ", job.Seed)})
	}
	for _, v := range s.doubts.variations {
		if job := v.apply(t.job); job.Validate() == nil {
			jobs, checks = append(jobs, job), append(checks, Check{Name: v.name})
		}
	}
	all, err := s.simulate(ctx, jobs)
	if err != nil {
		return err
	}
	loads := []float64{s.load(t.figures)}
	for i, f := range all {
		if f == nil {
			checks[i].Misses = []string{"it was too large to simulate"}
			continue
		}
		if checks[i].Misses = s.Goals.misses(*f); i < seeds {
			loads = append(loads, s.load(*f))
		}
	}
	worst := slices.Max(loads)
	t.verdict = &verdict{
		seeds: checks[:seeds], variations: checks[seeds:],
		holds: len(failed(checks[:seeds])) == 0, robust: len(failed(checks)) == 0,
		thin: worst+(worst-slices.Min(loads))/2 > 1, harmful: s.harmful(t.figures),
	}
	s.answers = append(s.answers, t)
	return nil
}

// load is how near f comes to a bound, where 1 is on it. An expiry restarts the
// job, so the timeout is given the room that the model itself may be off by.
func (s *search) load(f Figures) float64 {
	const room = 1.25
	return max(room*float64(f.longest/f.timeout), slices.Max(s.Goals.ratios(f)))
}

func failed(checks []Check) []Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return len(c.Misses) == 0 })
}

// harmful reports whether throughput falls by over a tenth. It may do so for a
// good reason, when the job has caught up or no longer redoes its work.
func (s *search) harmful(f Figures) bool {
	now := s.now.figures
	if f.Lag != nil && now.Lag != nil && *f.Lag <= *now.Lag || now.Restarts > 0 {
		return false
	}
	return f.Throughput < 0.9*now.Throughput
}

// mostAdvice is how many answers a report gives.
const mostAdvice = 4

// ranked is the best answers, without those that only add to a better one.
func (s *search) ranked() (best []*trial) {
	worse := func(bad bool) int {
		if bad {
			return 1
		}
		return 0
	}
	answers := slices.Clone(s.answers)
	slices.SortStableFunc(answers, func(a, b *trial) int {
		v, w := a.verdict, b.verdict
		return cmp.Or(
			worse(!v.holds)-worse(!w.holds),
			worse(v.harmful)-worse(w.harmful),
			worse(v.thin && a != s.now)-worse(w.thin && b != s.now),
			cmp.Compare(a.tier(), b.tier()),
			len(a.changes)-len(b.changes),
			lastRank(a)-lastRank(b),
			worse(!v.robust)-worse(!w.robust),
			simpler(a, b))
	})
	for _, t := range answers {
		repeated := slices.ContainsFunc(best, func(b *trial) bool { return b.family() == t.family() || b != s.now && b.within(t) })
		// What fails on another seed is worth naming only when nothing holds, or as
		// the reason for changing a job that seems to be fine.
		if !repeated && len(best) < mostAdvice && (t.verdict.holds || !answers[0].verdict.holds || t == s.now) {
			best = append(best, t)
		}
	}
	return best
}
