// Package chrometrace writes runs in the Chrome trace-event format, which
// Perfetto and chrome://tracing open.
//
// A variant is a process. The coordinator and each subtask have threads in it,
// with a slice for each phase of a checkpoint and an instant for each event of
// the trace. Events are written as they happen, and not kept.
package chrometrace

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// MaxEvents bounds a file, at about a gigabyte.
const MaxEvents = 5_000_000

// Run is [runs.All], one variant at a time, with the trace written to w.
func Run(ctx context.Context, w io.Writer, scenario *loader.Scenario, options runs.Options) ([]runs.Run, error) {
	return run(ctx, w, scenario, options, MaxEvents)
}

func run(ctx context.Context, w io.Writer, scenario *loader.Scenario, options runs.Options, room int) ([]runs.Run, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	f := &file{w: w, room: room, fail: cancel}
	header := runs.NewHeader(scenario.Name, scenario.Variants[0].Job.Seed).With(scenario.Variants[0].Fit)
	about, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	f.print(fmt.Sprintf(`{"format":%d,"displayTimeUnit":"ms","otherData":%s,"traceEvents":[`, header.Format, about))

	var all []runs.Run
	for i, v := range scenario.Variants {
		one := options
		if options.Progress != nil {
			one.Progress = func(_, _ int, share float64) { options.Progress(i, len(scenario.Variants), share) }
		}
		p := newProcess(f, i+1, v)
		done, err := runs.All(trace.With(ctx, p), scenario.Variants[i:i+1], one)
		if err := cmp.Or(context.Cause(ctx), err); err != nil {
			return nil, err
		}
		p.finish(done[0].Result)
		all = append(all, done[0])
	}
	f.print("\n]}\n")
	return all, context.Cause(ctx)
}

// micros is the format's unit of time.
type micros float64

func microsOf(d time.Duration) micros { return micros(d) / 1000 }

// The phases of the format that are used here.
const (
	metadata = "M"
	slice    = "X"
	instant  = "i"
	counter  = "C"
)

type event struct {
	Name     string  `json:"name"`
	Category string  `json:"cat,omitzero"`
	Phase    string  `json:"ph"`
	Time     micros  `json:"ts"`
	Duration *micros `json:"dur,omitzero"`
	Process  int     `json:"pid"`
	Thread   int     `json:"tid"`
	Scope    string  `json:"s,omitzero"`
	Args     args    `json:"args,omitzero"`
}

type args struct {
	Name      string `json:"name,omitzero"`
	SortIndex int    `json:"sort_index,omitzero"`

	Checkpoint int64  `json:"checkpoint,omitzero"`
	Subtask    string `json:"subtask,omitzero"`
	Channel    string `json:"channel,omitzero"`
	Barrier    string `json:"barrier,omitzero"`
	Status     string `json:"status,omitzero"`
	Bytes      *int64 `json:"bytes,omitzero"`
	Records    int64  `json:"records,omitzero"`

	Subtasks    int  `json:"subtasks,omitzero"` // that go down, or are deployed
	TaskManager *int `json:"taskmanager,omitzero"`
}

// file is the list of events. A fault in writing it ends the run.
type file struct {
	w       io.Writer
	room    int
	written int
	threads int
	fail    context.CancelCauseFunc
}

func (f *file) print(text string) {
	if _, err := io.WriteString(f.w, text); err != nil {
		f.fail(err)
	}
}

func (f *file) write(e event) {
	if f.written++; f.written > f.room {
		f.fail(fmt.Errorf("%w: the trace has over %s events; pick one variant with --variant, or shorten the run with --set duration=TIME",
			model.ErrLimit, units.Count(int64(f.room))))
		return
	}
	line, _ := json.Marshal(e) // it holds no NaN
	if f.written > 1 {
		f.print(",")
	}
	f.print("\n" + string(line))
}
