// Package effort says how much work the tests do. By default they take a sample of each
// long list of cases, and leave out the slowest tests, so that a newcomer waits only a few
// minutes. With FULL=1 in the environment, as in CI, they leave nothing out.
package effort

import (
	"os"
	"testing"
)

// Full reports whether the tests try every case. Those that rewrite a published figure must.
func Full() bool {
	return os.Getenv("FULL") != "" || os.Getenv("THOROUGH") != "" || os.Getenv("UPDATE") != ""
}

// Slow skips a test, unless the effort is [Full].
func Slow(t testing.TB) {
	t.Helper()
	if !Full() {
		t.Skip("it is slow; FULL=1 runs it")
	}
}

// Choose returns full if the effort is [Full], and otherwise quick.
func Choose(quick, full int) int {
	if Full() {
		return full
	}
	return quick
}

// Sample returns all cases if the effort is [Full], and otherwise n of them, evenly spaced.
func Sample[Case any](all []Case, n int) []Case {
	if Full() || n >= len(all) {
		return all
	}
	sample := make([]Case, n)
	for i := range sample {
		sample[i] = all[i*len(all)/n]
	}
	return sample
}
