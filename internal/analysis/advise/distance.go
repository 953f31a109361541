package advise

import "github.com/ckptsim/ckptsim/internal/input/hazard"

// The factors by which a fault makes a trial's distance from the goals larger.
// Each is far larger than the next, so that a worse fault outweighs all lesser ones.
const (
	noCheckpointFactor = 1e9
	failingFactor      = 1e6
	harmFactor         = 1e3
	lesserFaultFactor  = 2
)

// distance is how far a trial is from being an answer: 1 if it is one, and else the
// product of the factors by which it misses.
func (s *search) distance(t *trial) float64 {
	f, d := t.figures, 1.0
	for _, ratio := range s.Goals.Ratios(f) {
		d *= max(1, ratio)
	}
	switch {
	case f.Paused: // it hides the checkpoints that would expire, so it must not look better than they do
		d *= failingFactor * lesserFaultFactor
	case f.Failed > 0:
		d *= failingFactor * (1 + float64(f.Failed)/float64(f.Failed+f.Measured))
	}
	if f.Measured == 0 || f.Unfinished > 0 {
		d *= noCheckpointFactor
	}
	if f.Restarts > 0 || f.GapCutShort || s.Goals.Recovery > 0 && (f.RecoveryCutShort || f.ExpiredInRecovery > 0) {
		d *= lesserFaultFactor
	}
	if s.outOfRange(t) {
		d *= s.rangeFactor(t)
	} else if !s.meets(t) {
		d *= lesserFaultFactor
	}
	if len(s.harmFindings(t)) > 0 || s.lostThroughput(t) != "" {
		d *= harmFactor / max(1/harmFactor, min(s.shareOfFree(f), shareOfInput(f)))
	}
	for range len(s.bearing(t, hazard.Problem)) + len(s.caseOf(t).Refusals()) {
		d *= harmFactor
	}
	for range s.bearing(t, hazard.Doubt) {
		d *= lesserFaultFactor
	}
	return d
}

func (s *search) distances(trials []*trial) map[*trial]float64 {
	all := map[*trial]float64{}
	for _, t := range trials {
		all[t] = s.distance(t)
	}
	return all
}
