package cli

import (
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// BenchmarkRunSlowKeyed times the real program from start to exit, on three
// variants of 60 simulated seconds each.
func BenchmarkRunSlowKeyed(b *testing.B) {
	program := filepath.Join(b.TempDir(), "ckptsim")
	if output, err := exec.Command("go", "build", "-o", program, "..").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	var peakKiB int64
	var cpu time.Duration
	for b.Loop() {
		cmd := exec.Command(program, "run", "slow-keyed")
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		peakKiB = max(peakKiB, int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)) //nolint:unconvert // it is 32 bits wide on some machines
	}
	b.ReportMetric(3*60*float64(b.N)/b.Elapsed().Seconds(), "simulated-s/s")
	b.ReportMetric(3*60*float64(b.N)/cpu.Seconds(), "simulated-s/cpu-s")
	b.ReportMetric(float64(peakKiB)*1024/1e6, "peak-MB")
}
