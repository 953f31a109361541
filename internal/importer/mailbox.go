package importer

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ckptsim/ckptsim/internal/stats"
)

// About once a second, Flink puts a probe into each subtask's mailbox, and times
// how long it waits. A thread that works record by record takes it at once. One
// that blocks, to send a batch or to fire a window, lets it wait for the rest of
// that block. So the probes tell how the busy time is cut up, which the counters do not.

// probeGap is the time from one probe's end to the next one's start.
const probeGap seconds = 1

// mailbox is the waits of a vertex's last probes, as a mean over its subtasks.
type mailbox struct {
	mean, median, p75, p90, longest seconds
}

// mailbox is not ok without the metrics, or if the thread also blocks for buffers.
func (v *vertex) mailbox() (m mailbox, ok bool) {
	of := func(id string) float64 { return v.metrics.now.Find(id).Sum.Value / 1000 / v.parallelism() }
	const probe = "mailboxLatencyMs_"
	m = mailbox{of(probe + "mean"), of(probe + "median"), of(probe + "p75"), of(probe + "p90"), of(probe + "max")}
	return m, v.metrics.now.Find(probe+"mean").Sum.Known && !v.legacy.value && of("hardBackPressuredTimeMsPerSecond") < v.mean(busy)/4+0.01
}

// keptProbes is about how many Flink keeps.
const keptProbes = 50

// usual is the mean without the longest wait. One pause of the whole process, as for
// garbage collection, must not pass for a habit.
func (m mailbox) usual() seconds { return m.mean - m.longest/keptProbes }

// blocks are the times in which a thread handles no mail.
type blocks struct {
	every, length seconds
	spread        float64 // the standard deviation of the length, over its mean
}

// share is the part of its time that the thread blocks.
func (b blocks) share() float64 { return min(1, ratio(b.length, b.every)) }

// anySpread has those that are tried: an even length, and two uneven ones.
var anySpread = []float64{0.05, 0.25, usualSpread}

// probe plays Flink's probes against such blocks. No formula gives their waits,
// because each probe starts from the end of the block that the last one met.
func (b blocks) probe() mailbox {
	const probes, shortest = 240, 0.01
	random := rand.New(rand.NewPCG(1, 1))
	sigma := math.Sqrt(math.Log1p(b.spread * b.spread))
	waits := make([]seconds, probes)
	var now, start, end seconds
	for i := range waits {
		for now += probeGap; end <= now; {
			start = end + max(0, b.every-b.length)*(0.9+0.2*random.Float64())
			end = start + max(shortest, b.length*math.Exp(sigma*(random.NormFloat64()-sigma/2)))
		}
		if start <= now {
			waits[i], now = end-now, end
		}
	}
	slices.Sort(waits)
	return mailbox{stats.Mean(waits), waits[probes/2], waits[probes*75/100], waits[probes*90/100], waits[probes-probes/keptProbes-1]}
}

// misfit is the mean error of such blocks' waits, as a share of the longest wait.
func (m mailbox) misfit(b blocks) float64 {
	p := b.probe()
	errors := 3*math.Abs(p.mean-m.mean) + math.Abs(p.median-m.median) + math.Abs(p.p75-m.p75) + math.Abs(p.p90-m.p90)/2 + math.Abs(p.longest-m.longest)/2
	return ratio(errors/6, m.longest)
}

// best finds the blocks that fit best. Several often fit about as well, so it leans
// towards those that explain all of the busy share most.
func (m mailbox) best(candidates []blocks, most float64, spreads []float64) (best blocks, misfit float64) {
	const leaning = 0.04
	misfit = math.Inf(1)
	for _, b := range candidates {
		for _, b.spread = range spreads {
			if off := m.misfit(b) + float64(leaning*(1-ratio(b.share(), most))); off < misfit {
				best, misfit = b, off
			}
		}
	}
	return best, misfit
}

// fitEvery finds the length of blocks that come at a known period, and take at
// most a share of the time.
func (m mailbox) fitEvery(every seconds, most float64) (blocks, float64) {
	const steps = 20
	var candidates []blocks
	// A long period makes a small share a long block, so the steps also follow the longest wait.
	top := min(every*most, 2*m.longest+probeGap)
	for i := 1; i <= steps; i++ {
		candidates = append(candidates, blocks{every: every, length: top * float64(i) / steps})
	}
	return m.best(candidates, most, anySpread)
}

// fit finds both the period and the length.
func (m mailbox) fit(most float64, spreads ...float64) (blocks, float64) {
	var candidates []blocks
	for length := m.longest / 4; length < min(2*m.longest, m.longest+probeGap); length *= 1.1 {
		for _, part := range []float64{1, 0.8, 0.6, 0.45, 0.3, 0.2, 0.1} {
			candidates = append(candidates, blocks{every: ratio(length, most*part), length: length})
		}
	}
	return m.best(candidates, most, spreads)
}

// partOfWork is the part of a vertex's busy time that some blocks take. A few
// dozen probes cannot tell most of it from all of it.
func (v *vertex) partOfWork(b blocks) float64 {
	if part := ratio(b.share(), v.work()/v.parallelism()); part < 0.75 {
		return part
	}
	return nearlyAll
}

// burstPart is the part of a vertex's busy time that goes into bursts at a known
// period. Without probes, a burst's results count as much as the input records.
func (v *vertex) burstPart(every seconds, results float64) (part float64, _ mark) {
	m, ok := v.mailbox()
	if !ok || v.mean(busy) < loaded {
		return ratio(results, results+v.total(handled)), guessed("as much as an input record")
	}
	b, _ := m.fitEvery(every, v.work()/v.parallelism())
	return v.partOfWork(b), measured("the busy time in which the mailbox waits, over the results")
}
