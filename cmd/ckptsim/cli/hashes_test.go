package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/scenarios"
)

// TestSameBytesEverywhere holds output to hashes that were made on one machine.
// It runs in this process, so that an emulator can run it for another.
// skewed-keys has exponential costs and Zipf keys.
func TestSameBytesEverywhere(t *testing.T) {
	const golden = "testdata/hashes.golden"
	commands := []string{
		"run skewed-keys",
		"run skewed-keys --format csv",
		"run recovery --format json --set cluster.storage.total-bandwidth=3mb/s",
		"run skewed-keys --format json --detail reduced --set vertices.*.parallelism=50 --set duration=20s --set warmup=0s",
		"compare skewed-keys --seeds 3",
		"explain skewed-keys --format json",
		"sweep skewed-keys --variant aligned --seeds 2 --vary vertices.count-per-user.cost=1ms,2ms",
	}
	for _, name := range scenarios.Names() {
		commands = append(commands, "run "+name+" --format json")
	}

	var lines []string
	for _, command := range commands {
		hash, stderr := sha256.New(), &strings.Builder{}
		if code := execute(t.Context(), newEnv(nil, hash, stderr, nil), strings.Fields(command)); code != statusDone {
			t.Fatalf("%s: exit status %d\n%s", command, code, stderr)
		}
		lines = append(lines, fmt.Sprintf("%x  %s", hash.Sum(nil)[:12], command))
	}
	if updating {
		if err := os.WriteFile(golden, []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Split(string(data), "\n")
	for _, line := range lines {
		if !slices.Contains(want, line) {
			t.Errorf("not in %s: %s", golden, line)
		}
	}
}
