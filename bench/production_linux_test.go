package bench

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/ckptsim/ckptsim/model"
)

var productionJobs = []string{"backlog", "expiring", "healthy", "hot-key", "huge"}

// BenchmarkProduction times the real program from start to exit, in millions of
// the yardstick's events.
func BenchmarkProduction(b *testing.B) {
	timeCommand := newTimer(b)
	for _, job := range productionJobs {
		for _, command := range []string{"explain", "compare", "verify", "advise"} {
			b.Run(job+"/"+command, func(b *testing.B) { timeCommand(b, command, "production/"+job+".yaml") })
		}
	}
}

// BenchmarkForecast looks a month ahead at each job. Its state doubles in a week, and it fails once a day.
func BenchmarkForecast(b *testing.B) {
	timeCommand := newTimer(b)
	for _, name := range productionJobs {
		args := []string{"verify", "production/" + name + ".yaml", "--set", "mean-time-between-failures=24h"}
		for _, v := range load(b, "production/"+name).Vertices {
			if len(v.Inputs) > 0 {
				const week, least = 7 * 24 * 60 * 60, 10 * model.GiB
				args = append(args, "--set", fmt.Sprintf("vertices.%s.state={total: %d, grows: %db/s}", v.Name, v.State.Total, max(least, v.State.Total)/week))
			}
		}
		b.Run(name, func(b *testing.B) {
			if output := timeCommand(b, args...); !bytes.Contains(output, []byte("\nForecast ")) && name != "expiring" { // that fails today
				b.Fatalf("there is no forecast in:\n%s", output)
			}
		})
	}
}

// newTimer builds the program. The function that it returns gives the output of the last run.
func newTimer(b *testing.B) func(b *testing.B, args ...string) []byte {
	program := filepath.Join(b.TempDir(), "ckptsim")
	if output, err := exec.Command("go", "build", "-o", program, "../cmd/ckptsim").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	event := yardstick()
	return func(b *testing.B, args ...string) (output []byte) {
		var peakKiB int64
		for b.Loop() {
			cmd := exec.Command(program, args...)
			var err error
			output, err = cmd.Output()
			// verify and advise exit with 1 when they have run, and the job is not well.
			if exit, ok := errors.AsType[*exec.ExitError](err); ok && (args[0] != "advise" && args[0] != "verify" || exit.ExitCode() != 1) {
				b.Fatalf("%v\n%s", exit, exit.Stderr)
			}
			peakKiB = max(peakKiB, int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)) //nolint:unconvert // it is 32 bits wide on some machines
		}
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/event/1e6, "M-yardsticks")
		b.ReportMetric(float64(peakKiB)*1024/1e6, "peak-MB")
		return output
	}
}

// BenchmarkReducedGrowth runs each job at a tenth of its width, with the same load
// on each subtask, and at a tenth of its length.
func BenchmarkReducedGrowth(b *testing.B) {
	for _, name := range productionJobs {
		whole, narrow, short := load(b, "production/"+name), load(b, "production/"+name), load(b, "production/"+name)
		for i := range narrow.Vertices {
			v := &narrow.Vertices[i]
			v.Parallelism, v.Backlog, v.State.Total = max(1, v.Parallelism/10), v.Backlog/10, v.State.Total/10
			for k := range v.Rate {
				v.Rate[k].Rate /= 10
			}
		}
		short.Duration, short.Warmup = short.Duration/10, short.Warmup/10
		for i, job := range []model.Job{whole, narrow, short} {
			b.Run(fmt.Sprint(name, "/", []string{"whole", "width÷10", "duration÷10"}[i]), func(b *testing.B) { measure(b, job, model.Reduced) })
		}
	}
}
