package fit

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/propose"
)

func moved(from propose.Point, name string, to float64) propose.Point {
	point := maps.Clone(from)
	point[name] = to
	return point
}

// leaders are the best trial of each structure, the best first, as far as they are within some score of it.
func (s *search) leaders(most int, within float64) (all []*trial) {
	seen := map[string]bool{}
	for _, t := range slices.SortedStableFunc(slices.Values(s.tried), func(a, b *trial) int { return cmp.Compare(a.score(), b.score()) }) {
		if !seen[t.structure()] && len(all) < most && (len(all) == 0 || t.score() <= all[0].score()+within) {
			all, seen[t.structure()] = append(all, t), true
		}
	}
	return all
}

// nearest searches in waves. Each tries the leaders with one cause more or less, and then moves
// their parameters.
func (s *search) nearest(ctx context.Context) (*trial, error) {
	reserve := s.budget / 4 // to confirm the best, and for the candidates
	for wave, step := range []float64{1, -0.8, 0.5, -0.4, 0.3} {
		before := s.leaders(1, 0)[0].score()
		if _, err := s.try(ctx, s.flips(num.Pick(wave < 2, 2, 1)), s.left()-reserve); err != nil {
			return nil, err
		}
		for _, leader := range s.leaders(max(1, 3-wave), 6+before/4) {
			if err := s.descend(ctx, leader, step, reserve); err != nil {
				return nil, err
			}
		}
		if wave > 0 && s.leaders(1, 0)[0].score() > before-0.5 {
			break
		}
	}
	return s.confirm(ctx)
}

// confirm gives the leaders new seeds, as the best of many trials is partly luck. Each is held against
// its own causes with every parameter at its first guess.
func (s *search) confirm(ctx context.Context) (*trial, error) {
	const seeds = 6
	var finalists []*trial
	leaders := s.leaders(3, 5)
	for _, leader := range leaders {
		plain := propose.Point{}
		for _, d := range num.Filter(leader.Draws, func(d propose.Draw) bool { return d.Choice }) {
			plain[d.Name] = leader.point[d.Name]
		}
		if finalists = append(finalists, s.newTrial(leader.point)); s.newTrial(plain).surprise < leader.surprise {
			finalists = append(finalists, s.newTrial(plain))
		}
	}
	runs := int(min(seeds, s.left()/2/s.perRun/int64(len(finalists))))
	if runs <= s.repeats/2 {
		return leaders[0], nil
	}
	s.seed = mostRepeats
	err := s.run(ctx, finalists, runs)
	best := slices.MinFunc(finalists, func(a, b *trial) int { return cmp.Compare(a.score(), b.score()) })
	return num.Pick(best.err == nil, best, leaders[0]), err
}

// flips are the points with one choice changed from those of some leaders, if that gives a new structure.
func (s *search) flips(leaders int) (points []propose.Point) {
	const most = 40
	known := map[string]bool{}
	for _, t := range s.tried {
		known[t.structure()] = true
	}
	for _, leader := range s.leaders(leaders, math.Inf(1)) {
		for _, d := range num.Filter(leader.Draws, func(d propose.Draw) bool { return d.Choice }) {
			other := &trial{point: moved(leader.point, d.Name, 1-leader.point[d.Name]), Proposal: leader.Proposal}
			if !known[other.structure()] && len(points) < most {
				points, known[other.structure()] = append(points, other.point), true
			}
		}
	}
	return points
}

// descend moves each parameter by a step. If the figures change in a straight line, that tells
// where it is best. It tries those places, one by one and all together.
func (s *search) descend(ctx context.Context, from *trial, step float64, reserve int64) error {
	const farthest, worthTrying = 2.5, 1
	free := num.Filter(from.Draws, func(d propose.Draw) bool { return !d.Choice })
	probes, err := s.try(ctx, num.Map(free, func(d propose.Draw) propose.Point { return moved(from.point, d.Name, from.point[d.Name]+step) }), (s.left()-reserve)*2/3)
	if err != nil || from.err != nil {
		return err
	}
	var points []propose.Point
	together := maps.Clone(from.point)
	for i, probe := range probes {
		name, z := free[i].Name, from.point[free[i].Name]
		slope, curvature := z, 1.0 // of the score, by the parameter
		for k, r := range probe.residuals {
			change := (r - from.residuals[k]) / step
			slope, curvature = slope+float64(change*from.residuals[k]), curvature+num.Square(change)
		}
		if math.Abs(step) > 0.5 { // a small step shows mostly noise
			s.freedom[name] = 1 / math.Sqrt(curvature)
		}
		if move := num.Clamp(-slope/curvature, -farthest, farthest); num.Square(slope)/curvature > worthTrying {
			points, together[name] = append(points, moved(from.point, name, z+move)), z+move/2
			if num.Square(slope)/curvature > 2*worthTrying { // a long move may overshoot
				points = append(points, moved(from.point, name, z+move/2))
			}
		} else if z != 0 && curvature < 2 {
			points = append(points, moved(from.point, name, 0))
		}
	}
	single, err := s.try(ctx, points, s.left()-reserve)
	if err != nil || len(points) < 2 {
		return err
	}
	gains := maps.Clone(from.point)
	for _, t := range slices.Concat(probes, single) {
		for name, z := range t.point {
			if t.score() < from.score() && z != from.point[name] {
				gains[name] = z
			}
		}
	}
	_, err = s.try(ctx, []propose.Point{together, gains}, s.left()-reserve)
	return err
}
