package whatif

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/importer"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
)

// RoundTrip simulates a random job, imports what Flink would have said of it, and holds the
// import's what-ifs against the job's own. Jobs with an odd number run unaligned.
func RoundTrip(t testing.TB, number uint64) (all []Case) {
	t.Helper()
	truth, unaligned := randomJob(number), number%2 == 1
	load := func(seed uint64, sets ...string) model.Job {
		return must(loader.Load(loader.File{Data: truth}, loader.Options{Set: sets, Seed: &seed}))(t).Variants[0].Job
	}
	barriers := func(unaligned bool) string { return fmt.Sprint(flinkconf.KeyUnaligned, "=", unaligned) }
	job := load(100, barriers(unaligned))
	imported := must(importer.Options{}.Import(t.Context(), must(dumpOf(t.Context(), job))(t)))(t)
	for _, sets := range [][]string{
		{barriers(!unaligned)},
		{barriers(true), flinkconf.KeyAlignedTimeout + "=500ms"},
		{barriers(false), flinkconf.KeyDebloat + "=true", "taskmanager.network.memory.buffer-debloat.target=300ms"},
		{barriers(false), fmt.Sprint("vertices.*.parallelism=", 2*job.Vertices[0].Parallelism)},
	} {
		c := Case{Label: fmt.Sprintf("job %d, %s", number, sets[len(sets)-1])}
		for seed := range uint64(seeds) {
			job := load(101+seed, sets...)
			c.Truth = append(c.Truth, expected.MeansOf(job, must(model.Run(t.Context(), job, model.Options{}))(t)))
		}
		var err error
		if c.Ours, c.Expected, err = simulate(t.Context(), imported.Scenario, append(sets, "duration=60s", "start=fresh")); err != nil {
			t.Fatalf("%s: %v", c.Label, err)
		}
		all = append(all, c)
	}
	return all
}

// dice draw a job.
type dice struct{ *rand.Rand }

// between is even on a log scale.
func (d dice) between(low, high float64) float64 { return low * math.Pow(high/low, d.Float64()) }

// randomJob is a scenario of the kind that people run: one or two logs and a few vertices, of which
// one is slow in one of six ways. Three in five have a backlog.
func randomJob(number uint64) []byte {
	d := dice{rand.New(rand.NewPCG(number, 20))}
	parallelism, steps, capacity, lags := 2+d.IntN(3), 1+d.IntN(3), d.between(600, 4000), d.IntN(5) < 3
	slow, rate := d.IntN(steps), capacity*num.Pick(lags, d.between(1.3, 3), d.between(0.4, 0.8))
	var b strings.Builder
	fmt.Fprintf(&b, "duration: 60s\nstart: fresh\nflink-version: \"2.2.0\"\ncluster: {taskmanagers: %d, storage: {latency: %.0fms, bandwidth: %.0fmb/s}}\n",
		num.Pick(parallelism%2 == 0, 1+d.IntN(2), 1), d.between(2, 40), d.between(50, 400))
	fmt.Fprintf(&b, "config: {execution.checkpointing.interval: %ds, table.exec.mini-batch.enabled: true, table.exec.mini-batch.allow-latency: 2s, table.exec.mini-batch.size: %.0f}\nvertices:\n",
		2+d.IntN(3), d.between(300, 2000))
	source := func(name string, rate float64, lags bool) {
		fmt.Fprintf(&b, "- {name: %s, parallelism: %d, rate: %.0f, backlog: %.0f, cost: 10us, record-size: %.0fb}\n",
			name, parallelism, rate, num.Pick(lags, 600*rate, 0), d.between(100, 800))
	}
	source("orders", rate, lags)
	from := "orders"
	for i := range steps {
		// The time for a record at which the subtasks manage so many a second, in microseconds.
		each := 1e6 * float64(parallelism) / capacity / num.Pick(i == slow, 1, d.between(3, 20))
		input, work := d.input(from, parallelism), fmt.Sprintf("cost: %.0fus", each)
		switch kind := d.IntN(7); {
		case i != slow || kind == 0:
		case kind == 1:
			calls, ordered := d.between(10, 100), d.IntN(2) == 0
			work = fmt.Sprintf("cost: 10us, async: {capacity: %.0f, latency: %.0fus, spread: %.2f, ordered: %t}", calls, each*calls/num.Pick(ordered, 1.7, 1), d.between(0.2, 0.7), ordered)
		case kind == 2:
			work = fmt.Sprintf("cost: 10us, batch: {size: %.0f, cost: %.0fus, spread: %.2f, in-sync: %t}", 1e6*d.between(0.15, 1)/each, each, d.between(0.2, 0.7), d.IntN(2) == 0)
		case kind == 3:
			work = fmt.Sprintf("cost: %.0fus, commit: %.0fms", 0.7*each, d.between(400, 900))
		case kind == 4 && !lags:
			every := 4 + d.IntN(5)
			work = fmt.Sprintf("cost: 10us, window: {every: %ds, records: %.0f, cost: %.0fus}", every, rate*float64(every)/2, each)
		case kind == 5:
			input, work = fmt.Sprintf("{from: %s, partition: hash}", from), fmt.Sprintf("cost: 10us, bundle: {keys: %.0f, cost: %.0fus}", d.between(2000, 20000), each)
		default:
			source("profiles", capacity/20, false)
			input += fmt.Sprintf(", {from: profiles, partition: hash, cost: %.0fus}", each*d.between(0.5, 5))
		}
		from = fmt.Sprint("step", i+1)
		fmt.Fprintf(&b, "- {name: %s, parallelism: %d, %s, record-size: %.0fb, state: %.0fkb, inputs: [%s]}\n",
			from, parallelism, work, d.between(100, 800), d.between(10, 20000), input)
	}
	return []byte(b.String())
}

func (d dice) input(from string, parallelism int) string {
	switch d.IntN(4) {
	case 0:
		return fmt.Sprintf("{from: %s, partition: rebalance}", from)
	case 1:
		return fmt.Sprintf("{from: %s, partition: hash, weights: [%.2f%s]}", from, d.between(1.1, 1.6), strings.Repeat(", 1", parallelism-1))
	}
	return fmt.Sprintf("{from: %s, partition: hash, keys: {count: %.0f}}", from, d.between(2000, 50_000))
}
