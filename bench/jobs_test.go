package bench

import (
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

func load(b *testing.B, name string, set ...string) model.Job {
	b.Helper()
	data, err := os.ReadFile(name + ".yaml")
	if err != nil {
		b.Fatal(err)
	}
	s, err := scenarios.Load(name, data, scenarios.Options{Set: set})
	if err != nil {
		b.Fatal(err)
	}
	return s.Variants[0].Job
}

// measure reports a run's time and largest heap, and returns the nanoseconds
// for each record that a subtask handled.
func measure(b *testing.B, job model.Job, detail model.Detail) float64 {
	b.Helper()
	var peak uint64
	var next time.Duration
	opts := model.Options{Detail: detail, Progress: func(now time.Duration) {
		if now >= next {
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			peak, next = max(peak, stats.HeapInuse), now+job.Duration/100
		}
	}}
	runtime.GC()
	var records int64
	for b.Loop() {
		next = 0
		result, err := model.Run(b.Context(), job, opts)
		if err != nil {
			b.Fatal(err)
		}
		for _, v := range result.Vertices {
			records += v.Records
		}
	}
	perRecord := float64(b.Elapsed().Nanoseconds()) / float64(records)
	b.ReportMetric(perRecord, "ns/record")
	b.ReportMetric(float64(peak)/1e6, "heap-MB")
	return perRecord
}

func BenchmarkJob(b *testing.B) {
	for _, name := range []string{"backpressured", "healthy"} {
		b.Run(name, func(b *testing.B) {
			perRecord, plain := measure(b, load(b, name), model.Full), yardstick()
			b.ReportMetric(plain, "yardstick-ns")
			b.ReportMetric(plain/perRecord, "times-faster")
		})
	}
}

// BenchmarkGrowth scales one thing at a time by ten, up to the jobs' own size.
func BenchmarkGrowth(b *testing.B) {
	width := func(p string) []string {
		return []string{"vertices.kafka.parallelism=" + p, "vertices.enrich.parallelism=" + p, "vertices.sink.parallelism=" + p}
	}
	cases := []struct {
		job, name string
		set       []string
	}{
		{"healthy", "base", nil},
		{"healthy", "duration÷10", []string{"duration=12s"}},
		{"healthy", "rate÷10", []string{"vertices.kafka.rate=100000"}},
		{"healthy", "channels÷10", append(width("32"), "vertices.enrich.cost=6.4us", "vertices.sink.cost=16us")},
		{"backpressured", "base", nil},
		{"backpressured", "duration÷10", []string{"duration=12s"}},
		{"backpressured", "rate÷10", []string{"vertices.sink.cost=1ms"}},
		{"backpressured", "channels÷10", append(width("32"), "vertices.enrich.cost=6.4us", "vertices.sink.cost=32us")},
	}
	for _, c := range cases {
		b.Run(c.job+"/"+c.name, func(b *testing.B) { measure(b, load(b, c.job, c.set...), model.Full) })
	}
}
