package advise

import (
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/dev/randomjob"
	"github.com/ckptsim/ckptsim/model"
)

// A time without a knob is never doubted, and never offered as a remedy.
func TestEveryTimeThatAVertexSpendsHasAKnob(t *testing.T) {
	notSpent := []string{ // these say when something happens
		"Window.Every", "Bundle.Window", "Batch.Every", "Stalls.At", "Stalls.Every", "Rate.At", "State.TTL", "IdleTimeout", "TransactionTimeout",
	}
	for _, field := range randomjob.Fields() {
		job, value := field.Draw()
		if value.Type() != reflect.TypeFor[time.Duration]() || slices.Contains(notSpent, field.Path) {
			continue
		}
		shown := func() (values []string) {
			for _, k := range allKnobs(job) {
				values = append(values, k.show(job))
			}
			return values
		}
		before := shown()
		if value.SetInt(int64(time.Hour)); slices.Equal(shown(), before) {
			t.Errorf("%s has no knob in knobs.go", field.Path)
		}
	}
}

func TestEveryKnobThatCanBeBetteredIsARemedy(t *testing.T) {
	// Growth is tried against a trend, which is no cause of one checkpoint.
	tried := slices.Concat(append(slices.Collect(maps.Values(remedyKinds)), againstQueues, []kind{growth})...)
	for _, field := range randomjob.Fields() {
		job, _ := field.Draw()
		for _, k := range knobsOf(job) {
			if k.kind.better != "" && !slices.Contains(tried, k.kind) {
				t.Fatalf("no cause in remedyKinds, in remedy.go, leads to %s", k.path)
			}
		}
	}
}

// An operator that often holds its thread shows as a queue, not under its own cause.
func TestAnOperatorThatSlowsRecordsIsTriedAgainstQueues(t *testing.T) {
	notPerRecord := []kind{commits, windows}
	for _, field := range randomjob.Fields() {
		job, _ := field.Draw()
		l := &knobList{job: job}
		for i, v := range job.Vertices {
			l.addOperators(v, func(j *model.Job) *model.Vertex { return &j.Vertices[i] })
		}
		for _, k := range l.all {
			if !slices.Contains(slices.Concat(againstQueues, notPerRecord), k.kind) {
				t.Fatalf("againstQueues, in remedy.go, does not lead to %s", k.path)
			}
		}
	}
}
