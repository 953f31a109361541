// Package replay films checkpoints for the report's animation.
//
// Runs are deterministic, so a first run chooses the checkpoints ([Choose]) and
// a second films only those ([Record]). Every queue and caption in a [Take] is
// read from that run's trace: the page only draws them.
package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// Scene is the checkpoint of one ID in every variant.
type Scene struct {
	ID int64
	// Takes are gzipped JSON, by variant. One with no such checkpoint has nil.
	Takes [][]byte
}

// Paths gives the subtasks on the critical path of a variant's checkpoint, the
// one that held it up most first.
type Paths func(variant int, id int64) []int

// Record runs each variant again, and films the checkpoints with those IDs.
func Record(ctx context.Context, all []runs.Run, ids []int64, paths Paths, options runs.Options) ([]Scene, error) {
	scenes := make([]Scene, len(ids))
	for i, id := range ids {
		scenes[i].ID = id
	}
	err := batch.Each(ctx, len(all), options.Workers(),
		func(ctx context.Context, v int) (map[int64][]byte, error) {
			crew := &crew{run: all[v], plans: map[int64]plan{}, takes: map[int64][]byte{}}
			for _, id := range ids {
				if c, ok := all[v].Checkpoint(id); ok {
					crew.plans[id] = plan{checkpoint: c, length: sceneLength(all, id), critical: paths(v, id)}
				}
			}
			return crew.takes, crew.film(ctx, options.Model(all[v].Job, v, len(all)).Like(all[v].Result))
		},
		func(_ int, takes map[int64][]byte) error {
			for i := range scenes {
				scenes[i].Takes = append(scenes[i].Takes, takes[scenes[i].ID])
			}
			return nil
		})
	return scenes, err
}

// plan is what the first run tells about a take.
type plan struct {
	checkpoint model.Checkpoint
	length     time.Duration
	critical   []int
}

func span(c model.Checkpoint) time.Duration { return max(c.Duration, c.LoggedDuration).Duration() }

// sceneLength outlasts the slowest variant, so that the others' jobs run on
// beside it.
func sceneLength(all []runs.Run, id int64) (length time.Duration) {
	for _, run := range all {
		if c, ok := run.Checkpoint(id); ok {
			length = max(length, span(c))
		}
	}
	return length + length/32 + 10*time.Microsecond
}

// crew films one run. It has a camera on each planned checkpoint that is under way.
type crew struct {
	run   runs.Run
	plans map[int64]plan
	takes map[int64][]byte

	topology trace.Topology
	view     trace.View
	rolling  []*camera
	wrap     func() // ends the run
}

var errFilmed = errors.New("all is filmed")

func (c *crew) film(ctx context.Context, options model.Options) error {
	if len(c.plans) == 0 {
		return nil
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c.wrap = func() { cancel(errFilmed) }
	// The first run kept to the limit, and the looks of this one count as events.
	options.MaxEvents = 1 << 62
	_, err := model.Run(trace.With(ctx, c), c.run.Job, options)
	if err != nil && !errors.Is(context.Cause(ctx), errFilmed) {
		return fmt.Errorf("variant %s: %w", units.Quote(c.run.Variant), err)
	}
	for len(c.rolling) > 0 { // triggered in the run's last instant
		c.cut(c.rolling[0])
	}
	return nil
}

// Begin leaves the cameras that are rolling on the tasks that a rescaling has stopped.
func (c *crew) Begin(topology trace.Topology, view trace.View) {
	c.topology, c.view = topology, view
	for _, cam := range c.rolling {
		cam.rescaled = true
	}
}

func (c *crew) Event(e trace.Event) {
	if p, ok := c.plans[e.Checkpoint]; ok && e.Kind == trace.Triggered {
		cam := newCamera(c.run, c.topology, c.view, p)
		c.rolling = append(c.rolling, cam)
		c.view.At(cam.end, func() {
			cam.lastLook()
			c.cut(cam)
		})
	}
	for _, cam := range c.rolling {
		cam.event(e)
	}
}

func (c *crew) cut(cam *camera) {
	c.rolling = slices.DeleteFunc(c.rolling, func(other *camera) bool { return other == cam })
	c.takes[cam.id] = cam.finish().pack()
	if len(c.takes) == len(c.plans) {
		c.wrap()
	}
}
