package advise

import (
	"cmp"
	"slices"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/text/words"
)

// Withheld is a setting that advice leaves out, since it is unsafe for this job.
type Withheld struct {
	Key    string `json:"key"`
	Reason string `json:"reason"`
	// Allowable says that [Request.AllowHazards] lets it in. A setting with which
	// the job would not start is never advised.
	Allowable bool `json:"allowable"`

	hazard hazard.Hazard
	trial  *trial // the simplest that sets it off
}

func (s *search) setup(t *trial) hazard.Setup {
	return hazard.Setup{Job: t.job, Config: t.config}
}

// allHazards may have several of one rule. Those of its run are none until the trial has figures.
func (s *search) allHazards(t *trial) []hazard.Hazard {
	own := s.setup(t)
	return slices.Concat(hazard.OfRun(own.Job, own.Config, t.figures.Seen()), hazard.Find(own.Job, own.Config),
		hazard.OfChange(s.setup(s.now), own), s.caseOf(t).OfDeployment())
}

// hazards are all that a trial sets off, the gravest of each rule.
func (s *search) hazards(t *trial) (once []hazard.Hazard) {
	all := s.allHazards(t)
	// Of several options with one hazard, that which the trial changes is the news.
	slices.SortStableFunc(all, func(a, b hazard.Hazard) int {
		return cmp.Or(cmp.Compare(a.Bearing, b.Bearing), falseFirst(!t.changesKey(a.Key), !t.changesKey(b.Key)))
	})
	for _, h := range all {
		if !h.Among(once) {
			once = append(once, h)
		}
	}
	return once
}

// hazardWarnings leave out the hazards that only inform, which are among [search.leverCaveats].
func (s *search) hazardWarnings(t *trial) (all []string) {
	for _, h := range s.hazards(t) {
		if !h.Quiet {
			all = append(all, "Warning: "+words.Stop(h.String()))
		}
	}
	return all
}

// allowable reports whether a job with a hazard can be made to start, and to complete checkpoints.
func allowable(h hazard.Hazard) bool {
	return h.Bearing != hazard.Problem || h.Needs != "" || h.Harm != hazard.Refused && h.Harm != hazard.Fails
}

// tolerated reports whether the user has allowed a hazard.
func (s *search) tolerated(h hazard.Hazard) bool { return s.AllowHazards && allowable(h) }

// hazardsAdded are those that a trial brings in or makes more likely. One that the
// job has now, and that the trial leaves alone, gets a warning instead. So does a mere caveat.
func (s *search) hazardsAdded(t *trial) []hazard.Hazard {
	moreUnaligned := flinkconf.Unaligned(t.job) && slices.ContainsFunc(t.moves, func(m move) bool { return m.lever.needsUnaligned || m.lever.name == unalignedLever })
	present := s.hazards(s.now)
	return slices.DeleteFunc(s.allHazards(t), func(h hazard.Hazard) bool {
		set := t.changesKey(h.Key) || h.Key == flinkconf.KeyUnaligned && moreUnaligned
		return h.Bearing == hazard.Caveat && !h.Unwise || h.Among(present) && !set
	})
}

// withhold reports whether a trial is too hazardous to advise, and notes why.
func (s *search) withhold(t *trial) (withheld bool) {
	for _, h := range s.hazardsAdded(t) {
		if !s.tolerated(h) {
			withheld = true
			s.noteWithheld(h, t)
		}
	}
	return withheld
}

// noteWithheld keeps one reason for each rule: the gravest, and of those the simplest trial's.
func (s *search) noteWithheld(h hazard.Hazard, t *trial) {
	w := Withheld{Key: s.spell(h.Key), Reason: h.String(), Allowable: allowable(h), hazard: h, trial: t}
	i := slices.IndexFunc(s.withheld, func(known Withheld) bool { return known.hazard.ID == h.ID })
	if i < 0 {
		s.withheld = append(s.withheld, w)
	} else if known := s.withheld[i]; cmp.Or(cmp.Compare(h.Bearing, known.hazard.Bearing), simpler(t, known.trial)) < 0 {
		s.withheld[i] = w
	}
}

// addNeeded sets the options without which Flink would refuse a hazardous trial.
// It reports false if one of them is forbidden.
func (s *search) addNeeded(t *trial) bool {
	for _, h := range s.hazardsAdded(t) {
		if h.Needs == "" || t.changesKey(h.Needs) {
			continue
		}
		t.changes = append(t.changes, option(h.Needs, "true"))
		loaded, err := s.load(t.overrides()...)
		if err != nil || !s.mayChange(h.Needs) {
			return false
		}
		t.job, t.config, t.loaded = loaded.Job, loaded.Config, &loaded
	}
	return true
}
