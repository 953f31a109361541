package guesses_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/input/guesses"
)

const scenario = `duration: 60s  # default
config:
  execution.checkpointing.incremental: true  # guessed: uploads are small
cluster:
  storage:
    latency: 2ms  # measured: not guessed: really
    bandwidth: 50mb/s  # guessed: nothing was uploaded
vertices:
  - name: events
    label: "Source # guessed: only a name"
    rate: unlimited  # guessed
  - name: count
    cost: [1ms, 2ms]  # guessed: no busy time
    window: {every: 7s, records: 100}  # guessed: bursts
    inputs:
      - from: events
        weights: [2, 3]  # guessed: two inputs
failures:
  - at: 3s  # guessed: a restart
variants:
  other:
    duration: 1s  # guessed: not part of the job
`

func TestIn(t *testing.T) {
	want := []guesses.Guess{
		{Path: "execution.checkpointing.incremental", Value: "true", Why: "uploads are small"},
		{Path: "cluster.storage.bandwidth", Value: "50mb/s", Why: "nothing was uploaded"},
		{Path: "vertices.events.rate", Value: "unlimited", Why: ""},
		{Path: "vertices.count.cost", Value: "[1ms, 2ms]", Why: "no busy time"},
		{Path: "vertices.count.window", Value: "{every: 7s, records: 100}", Why: "bursts"},
		{Path: "vertices.count.inputs.events.weights", Value: "[2, 3]", Why: "two inputs"},
		{Path: "failures.0.at", Value: "3s", Why: "a restart"},
	}
	for _, text := range []string{scenario, "\ufeff" + strings.ReplaceAll(scenario, "\n", "\r\n")} {
		if got := guesses.In([]byte(text)); !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
	for _, text := range []string{"", "a: [", "just text # guessed"} {
		if got := guesses.In([]byte(text)); got != nil {
			t.Errorf("%q has guesses: %q", text, got)
		}
	}
}
