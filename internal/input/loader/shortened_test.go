package loader

import (
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

func TestChoosingAnIntervalUndoesTheImportsShortening(t *testing.T) {
	const imported = `
duration: 1h
config: {execution.checkpointing.interval: 3s, execution.checkpointing.min-pause: 1s, execution.checkpointing.incremental: true}
vertices:
- {name: count, rate: 100, state: {total: 1gb, changed: 200kb/s}}
fit: {shortened: {from: 10min, to: 3s}}
`
	const interval = "execution.checkpointing.interval=10min"
	for name, c := range map[string]struct {
		file    string
		set     []string
		pause   time.Duration
		changed model.BytesPerSecond
	}{
		"as imported":        {imported, nil, time.Second, 200 << 10},
		"by an override":     {imported, []string{interval}, 200 * time.Second, 1 << 10},
		"in the file":        {strings.Replace(imported, "interval: 3s", "interval: 5min", 1), nil, 200 * time.Second, 1 << 10},
		"with the other two": {imported, []string{interval, "execution.checkpointing.min-pause=5s", "vertices.*.state.changed=7kb/s"}, 5 * time.Second, 7 << 10},
	} {
		s, err := Load(File{Name: "job", Data: []byte(c.file)}, Options{Set: c.set})
		if err != nil {
			t.Fatal(err)
		}
		job := s.Variants[0].Job
		if pause, changed := job.Checkpointing.MinPause, *job.Vertices[0].State.Changed; pause != c.pause || changed != c.changed {
			t.Errorf("%s: the pause is %v, and %d bytes a second change", name, pause, changed)
		}
	}
}
