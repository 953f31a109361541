package fit

import (
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/sim"
)

// noise is by how much two readings of one job differ in a figure, beyond the chance in their
// checkpoints: a share of it, and a floor in its unit. Figures that say much the same have less weight.
type noise struct{ share, floor, weight float64 }

const kib = 1024

var noises = map[fitted.Kind]noise{
	fitted.Duration:            {0.07, 0.05, 2},
	fitted.Persisted:           {0.1, 24 * kib, 1.5},
	fitted.Size:                {0.15, 64 * kib, 0.25},
	fitted.Expired:             {0, 0.15, 1},
	fitted.Records:             {0.04, 1, 1.5},
	fitted.Backpressured:       {0, 0.1, 0.5},
	observation.DurationSpread: {0.4, 0.05, 1},
	observation.BusyShare:      {0.05, 0.03, 0.5},
	observation.BusyRange:      {0.4, 0.015, 0.5},
	observation.StartDelay:     {0.1, 0.04, 0.5},
	observation.Alignment:      {0.2, 0.05, 0.5},
	observation.SyncPhase:      {0.15, 0.03, 1},
	observation.SyncSpread:     {0.35, 0.04, 0.5},
	observation.AsyncPhase:     {0.2, 0.04, 0.5},
	observation.UnnamedTime:    {0.15, 0.04, 1},
	observation.VertexPersists: {0.15, 24 * kib, 0.5},
	observation.MailMean:       {0.15, 0.015, 1},
	observation.MailMedian:     {0.3, 0.03, 0.5},
	observation.MailP90:        {0.2, 0.03, 0.75},
	observation.MailLongest:    {0.3, 0.1, 0.25},
}

// pooled is the mean figures of some runs.
type pooled map[observation.Key]observation.Figure

func pool(runs [][]observation.Figure) pooled {
	all, mean := map[observation.Key][]observation.Figure{}, pooled{}
	for _, f := range slices.Concat(runs...) {
		all[f.Key] = append(all[f.Key], f)
	}
	for key, each := range all {
		mean[key] = observation.Figure{
			Key: key, Value: num.Mean(num.Map(each, func(f observation.Figure) float64 { return f.Value })),
			Error: num.Mean(num.Map(each, func(f observation.Figure) float64 { return f.Error })),
		}
	}
	return mean
}

// compare holds a run's figure against the job's. The chance in a mean is the job's own, so
// that no candidate fits by being erratic.
func (s *search) compare(seen observation.Figure, simulated pooled) fitted.Figure {
	n, got := noises[seen.Kind], simulated[seen.Key].Value
	share := n.share + num.Pick(seen.Kind == fitted.Records, s.roughness, 0)
	chance := num.Square(seen.Error) * (1 + 1/float64(s.repeats))
	return fitted.Figure{
		Kind: seen.Kind, Vertex: seen.Vertex, Observed: seen.Value, Simulated: got,
		Noise: math.Sqrt(float64(chance) + num.Square(share*(seen.Value+got)/2) + num.Square(n.floor)),
	}
}

// residuals are each figure's difference, in its noise. A large one is more likely a fault of the model
// than of a parameter, so they are flattened: their squares are those of Student's t with four degrees of freedom.
func (s *search) residuals(simulated pooled) []float64 {
	return num.Map(s.observed, func(seen observation.Figure) float64 {
		f := s.compare(seen, simulated)
		return math.Copysign(math.Sqrt(noises[f.Kind].weight*5*sim.Log(1+num.Square(f.Distance())/4)), f.Simulated-f.Observed)
	})
}

// figures are those that the scenario keeps: the whole job's, and those of the vertices that are furthest off.
func (s *search) figures(simulated pooled) []fitted.Figure {
	const most = 24
	var all []fitted.Figure
	for _, seen := range s.observed {
		if !seen.Kind.Known() {
			continue
		}
		f := s.compare(seen, simulated)
		f.Noise = math.Hypot(f.Noise, max(0, simulated[seen.Key].Error-seen.Error)) // the job may have met no burst by chance
		switch f.Kind {
		case fitted.Size: // the model's newest files hold their keys again, and real ones may not
			for _, v := range s.job.Vertices {
				f.Noise += num.Pick(v.State.RocksDB, float64(v.State.Changed*s.job.Gap/2), 0)
			}
		case fitted.Records:
			f.Noise = math.Hypot(f.Noise, f.Observed/20) // a second run of the job would differ by as much
		}
		if f.Observed+f.Simulated > num.Pick(f.Kind == fitted.Backpressured, 0.05, 0) {
			all = append(all, f)
		}
	}
	for len(all) > most {
		nearest := slices.MinFunc(num.Filter(all, func(f fitted.Figure) bool { return f.Vertex != "" }), func(a, b fitted.Figure) int {
			return int(math.Copysign(1, a.Distance()-b.Distance()))
		})
		all = slices.DeleteFunc(all, func(f fitted.Figure) bool { return f == nearest })
	}
	return all
}
