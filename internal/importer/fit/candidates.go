package fit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/propose"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/sim"
)

// others is how many candidates a scenario has beside itself.
const others = 7

// candidates are points that differ from the best and still fit. They start from it or from other
// causes that do as well, and move every parameter as far as the figures leave it free. One that
// then fits no more is tried again nearer. Where no work is left to try one, nothing speaks against it.
func (s *search) candidates(ctx context.Context, best *trial) ([]*trial, error) {
	const asLikely = 3
	rivals := num.Filter(s.leaders(others/2+1, asLikely), func(t *trial) bool { return t.structure() != best.structure() })
	all, open := make([]*trial, others), make([]int, others)
	for k := range all {
		if all[k], open[k] = best, k; k%2 == 1 && k/2 < len(rivals) {
			all[k] = rivals[k/2]
		}
	}
	s.repeats = max(1, s.repeats/2)
	tolerable := best.misfit + asLikely + float64(len(s.observed))/8
	for _, reach := range []float64{1.2, 0.8, 0.4} {
		points := num.Map(open, func(k int) propose.Point { return s.scatter(all[k], k, reach) })
		trials, err := s.try(ctx, points, s.left())
		if err != nil {
			return nil, err
		}
		var still []int
		for i, k := range open {
			switch {
			case i >= len(trials):
				all[k] = s.newTrial(points[i])
			case trials[i].misfit <= tolerable:
				all[k] = trials[i]
			default:
				still = append(still, k)
			}
		}
		open = still
	}
	return all, nil
}

// scatter moves the parameters of candidate k. Each takes evenly spaced values over the candidates,
// in an order of its own, as in a Latin hypercube.
func (s *search) scatter(from *trial, k int, reach float64) propose.Point {
	quantiles := [others]float64{-1.47, -0.79, -0.37, 0, 0.37, 0.79, 1.47} // of the normal distribution
	point := maps.Clone(from.point)
	for _, d := range from.Draws {
		if stream := sim.NewStream(1).Named(d.Name); !d.Choice {
			place := (stream.Draw(0).Below(others) + int64(k)*(1+stream.Draw(1).Below(others-1))) % others // 7 is prime, so each comes once
			point[d.Name] += float64(reach * cmp.Or(s.freedom[d.Name], 1) * quantiles[place])
		}
	}
	return point
}

// unknowns lays the candidates' values side by side, by topic.
func (s *search) unknowns(candidates []*trial) (all []fitted.Unknown) {
	const most = 100 // as a scenario may have
	topics := map[sketch.Path]propose.Topic{}
	for _, c := range slices.Backward(candidates) {
		maps.Copy(topics, c.Topics)
	}
	for _, path := range slices.SortedFunc(maps.Keys(topics), func(a, b sketch.Path) int { return cmp.Compare(a.String(), b.String()) }) {
		row := fitted.Row{Path: path.String()}
		for _, c := range candidates {
			row.Values = append(row.Values, cmp.Or(c.Values[path].Text, s.job.Values[path].Text, fitted.Null))
		}
		if s.job.States(path) || len(slices.Compact(slices.Clone(row.Values))) == 1 && row.Values[0] == cmp.Or(s.job.Values[path].Text, fitted.Null) {
			continue
		}
		i := slices.IndexFunc(all, func(u fitted.Unknown) bool { return u.About == topics[path].About })
		if i < 0 {
			i, all = len(all), append(all, fitted.Unknown{About: topics[path].About, Ask: topics[path].Ask})
		}
		all[i].Rows = append(all[i].Rows, row)
	}
	return all[:min(len(all), most)]
}
