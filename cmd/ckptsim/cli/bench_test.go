package cli

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"
)

func mustExecute(b *testing.B, commandLine string) {
	var stderr strings.Builder
	if code := execute(b.Context(), newEnv(nil, io.Discard, &stderr, nil), strings.Fields(commandLine)); code != statusDone {
		b.Fatalf("exit status %d\n%s", code, &stderr)
	}
}

// BenchmarkSweep times one sweep on one core and then on two, turn about, so that
// both meet the same noise.
func BenchmarkSweep(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	took := map[int]time.Duration{}
	for b.Loop() {
		for cores := 1; cores <= 2; cores++ {
			runtime.GOMAXPROCS(cores)
			began := time.Now()
			mustExecute(b, fmt.Sprintf("sweep slow-keyed --variant timeout --seeds 20 --jobs %d "+
				"--vary execution.checkpointing.aligned-checkpoint-timeout=0s,250ms,500ms,1s,2s,4s", cores))
			took[cores] += time.Since(began)
		}
	}
	b.ReportMetric(took[1].Seconds()/float64(b.N), "s/one-core")
	b.ReportMetric(took[2].Seconds()/float64(b.N), "s/two-cores")
	b.ReportMetric(took[1].Seconds()/took[2].Seconds(), "speed-up")
}
