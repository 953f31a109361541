package growth

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/model"
)

// series has a checkpoint each minute, which takes value(i) seconds and has as many tens of MiB.
func series(n int, value func(i float64) float64) *observed.History {
	h := &observed.History{}
	for i := range n {
		v := value(float64(i))
		h.Checkpoints = append(h.Checkpoints, observed.Checkpoint{
			ID: int64(i + 1), At: 1_780_000_000_000 + observed.Time(i*60_000), Duration: observed.DurationOf(1000 * v), Size: model.Bytes(v * float64(10*model.MiB)),
		})
	}
	return h
}

func TestWhatIsNoTrend(t *testing.T) {
	for name, h := range map[string]*observed.History{
		"level":                 series(50, func(float64) float64 { return 3 }),
		"a cold start":          series(10, func(i float64) float64 { return 1 + 9/(1+i*i) }),
		"queues that filled":    series(10, func(i float64) float64 { return 1 + min(i, 6) }),
		"filled late":           series(100, func(i float64) float64 { return 1 + min(i, 88) }),
		"a step":                series(40, func(i float64) float64 { return 2 + 5*math.Floor(i/30) + i/1000 }),
		"nearing its size":      series(10, func(i float64) float64 { return 20 * (1 - math.Exp(-(i+1)/4)) }),
		"a short saw-tooth":     series(10, func(i float64) float64 { return 10 + 2*math.Mod(i, 4) }),
		"a long saw-tooth":      series(390, func(i float64) float64 { return 10 + math.Mod(i, 100) }),
		"days and nights":       series(3*1440+200, func(i float64) float64 { return 10 + 5*math.Sin(2*math.Pi*i/1440) }),
		"one slow at the end":   series(10, func(i float64) float64 { return 1 + 30*math.Floor(i/9) }),
		"three that level off":  series(3, func(i float64) float64 { return []float64{2, 8, 10}[int(i)] }),
		"nothing but one point": series(1, func(float64) float64 { return 1 }),
	} {
		if d, s := OfDuration(h), OfSize(h); d != nil || s != nil {
			t.Errorf("%s: got trends %+v and %+v", name, d, s)
		}
	}
}

func TestNoiseIsHardlyEverATrend(t *testing.T) {
	const jobs = 1000
	random, found := rand.New(rand.NewPCG(1, 2)), 0
	for i := range jobs {
		if OfDuration(series(10+i%4*100, func(float64) float64 { return 2 * math.Exp(random.NormFloat64()/2) })) != nil {
			found++
		}
	}
	if found > jobs/200 {
		t.Errorf("%d of %d jobs with only noise have a trend", found, jobs)
	}
}

func TestATrendIsFoundAlsoInAThinnedHistory(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for name, c := range map[string]struct {
		h    *observed.History
		want float64 // seconds with each checkpoint
	}{
		"straight":           {series(10, func(i float64) float64 { return 40 + 2*i }), 2},
		"after a cold start": {series(8, func(i float64) float64 { return 1 + i + 20*max(0, 1-i) }), 1},
		"in noise":           {series(5000, func(i float64) float64 { return 10 + i/100 + 4*random.Float64() }), 0.01},
		"under a saw-tooth":  {series(1000, func(i float64) float64 { return 10 + i/10 + math.Mod(i, 7) }), 0.1},
		"after a long calm":  {series(1000, func(i float64) float64 { return 5 + max(0, i-900)/2 }), 0.5},
	} {
		for _, form := range []string{"whole", "thinned"} {
			d, s := OfDuration(c.h), OfSize(c.h)
			if d == nil || s == nil || math.Abs(d.PerCheckpoint()/1000/c.want-1) > 0.15 {
				t.Errorf("%s, %s: got %+v and %+v, want %v s with each checkpoint", name, form, d, s, c.want)
			}
			c.h.Thin(120, 30)
		}
	}
	if got := OfDuration(series(10, func(i float64) float64 { return 40 + 2*i })).Reaches(90_000).Round(time.Second); got != 16*time.Minute {
		t.Errorf("58 s reach 90 s after %v, want 16 min", got)
	}
}
