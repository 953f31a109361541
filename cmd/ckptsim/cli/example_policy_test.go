package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/model"
)

// The example is a module of its own, so it can use only what is exported.
func TestTheExamplePolicyBuildsIntoItsOwnProgram(t *testing.T) {
	effort.Slow(t)
	dir, program := filepath.Join(root(t), "examples", "lookahead"), filepath.Join(t.TempDir(), "lookahead.exe")
	output := func(name string, args ...string) []byte {
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir, cmd.Stderr = dir, &stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%v: %v\n%s", cmd, err, &stderr)
		}
		return out
	}
	output("go", "build", "-o", program)

	table := output(program, "compare", "spike.yaml")
	if !regexp.MustCompile(`(?m)^aligned .*\nunaligned .*\ntimeout .*\nlookahead `).Match(table) {
		t.Errorf("the policy is not beside the others:\n%s", table)
	}

	var result struct{ Runs []model.Result }
	if err := json.Unmarshal(output(program, "run", "spike.yaml", "--format", "json"), &result); err != nil {
		t.Fatal(err)
	}
	for _, c := range result.Runs[0].Checkpoints {
		calm, burst := c.Trigger < 25_000, c.Trigger > 27_000 && c.Trigger < 40_000
		if calm && c.PersistedBytes > 0 || burst && (c.PersistedBytes == 0 || c.Duration > 30) {
			t.Errorf("at %v ms a checkpoint took %v ms and persisted %d bytes", c.Trigger, c.Duration, c.PersistedBytes)
		}
	}
}

func TestTheManualShowsTheExamplePolicyAsItIs(t *testing.T) {
	read := func(path ...string) string {
		data, err := os.ReadFile(filepath.Join(root(t), filepath.Join(path...)))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	source := read("examples", "lookahead", "main.go") + strings.ReplaceAll(read("model", "barrier", "example_test.go"), "\n\t", "\n")
	for _, block := range fencedBlock.FindAllStringSubmatch(read("docs", "policies.md"), -1) {
		if block[1] == "go" && !strings.Contains(source, block[2]) {
			t.Errorf("the example lacks\n%s", block[2])
		}
	}
}
