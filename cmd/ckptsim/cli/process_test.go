//go:build unix

package cli

import (
	"bufio"
	"encoding/csv"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// started is the program, running in a folder of its own.
type started struct {
	*exec.Cmd
	stdout io.ReadCloser
	stderr strings.Builder
}

func start(t *testing.T, commandLine string) *started {
	t.Parallel()
	p := &started{Cmd: exec.CommandContext(t.Context(), "ckptsim", strings.Fields(commandLine)...)}
	p.Dir, p.Stderr = t.TempDir(), &p.stderr
	var err error
	if p.stdout, err = p.StdoutPipe(); err != nil {
		t.Fatal(err)
	}
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *started) ends(t *testing.T, want int) {
	t.Helper()
	_ = p.Wait()
	if got := p.ProcessState.ExitCode(); got != want {
		t.Fatalf("exit status %d, want %d\n%s", got, want, &p.stderr)
	}
}

func TestInterruptKeepsTheFinishedRows(t *testing.T) {
	p := start(t, "sweep slow-keyed --variant aligned --vary duration=10s,20d --max-events 1e12 --jobs 2 --out out")
	stdout := bufio.NewReader(p.stdout)
	if _, err := stdout.Peek(1); err != nil {
		t.Fatal(err)
	}
	if err := p.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	printed, _ := io.ReadAll(stdout)
	p.ends(t, statusInterrupted)

	if rows, err := csv.NewReader(strings.NewReader(string(printed))).ReadAll(); err != nil || len(rows) != 2 {
		t.Errorf("want a heading and one whole row, got %q, %v", printed, err)
	}
	partial := filepath.Join(p.Dir, "out", "sweep-partial.csv")
	if files, _ := filepath.Glob(filepath.Join(p.Dir, "out", "*")); !slices.Equal(files, []string{partial}) {
		t.Errorf("it left %v", files)
	}
	if saved, _ := os.ReadFile(partial); string(saved) != string(printed) {
		t.Errorf("it saved %q, and printed %q", saved, printed)
	}
}

func TestClosedPipeEndsASweepQuietly(t *testing.T) {
	p := start(t, "sweep slow-keyed --variant aligned --vary duration=10s,20d --max-events 1e12")
	_ = p.stdout.Close()
	p.ends(t, statusDone)
	if p.stderr.Len() > 0 {
		t.Errorf("it said %s", &p.stderr)
	}
}

func TestClosedPipeStillLeavesTheFiles(t *testing.T) {
	p := start(t, "sweep slow-keyed --variant aligned --vary duration=10s,11s,12s --out out")
	_ = p.stdout.Close()
	p.ends(t, statusDone)
	if saved, _ := os.ReadFile(filepath.Join(p.Dir, "out", "sweep.csv")); strings.Count(string(saved), "\n") != 4 {
		t.Errorf("it saved %q", saved)
	}
}
