package replay

import (
	"fmt"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// outages is what failures and rescalings have done to the subtasks of a take.
type outages struct {
	down []bool // by subtask
	// standIns says that a reduced run has restarted subtasks that stand for others, which go on.
	standIns bool
	// rescaled says that the job has other subtasks now. Those of the take stay down.
	rescaled bool
}

// restarted reports whether the task that knew the checkpoint is gone.
func (c *camera) restarted(subtask int) bool {
	return subtask != none && c.progress[subtask].phase == phaseRestarted
}

func (c *camera) tasksDown(e trace.Event) {
	weight := 0
	for _, s := range e.Outage.Subtasks {
		c.down[s], c.progress[s] = true, progress{phase: phaseRestarted}
		weight += c.topology.Subtasks[s].Weight
	}
	c.standIns = !e.Outage.Whole && (c.standIns || weight > e.Outage.Real)
	for channel := range c.blocked {
		if c.down[c.topology.Channels[channel].From] {
			c.block(channel, false)
		}
	}
	if e.Outage.Whole {
		for lane := range c.tracks {
			c.tracks[lane].tally = Tally{}
		}
	}
	c.addToStep(StepFailure, e)
}

func (c *camera) deployed(e trace.Event) {
	if !c.rescaled {
		for _, s := range e.Outage.Subtasks {
			c.down[s] = false
		}
	}
	c.addToStep(StepRestart, e)
}

// summedState shows a node that sums up as restarted, or as down, only if all its subtasks are.
func (c *camera) summedState(node int) NodeState {
	state := NodeState{Phase: phaseRestarted, Doing: activities[trace.Down]}
	for s, at := range c.subtasks {
		switch {
		case at.summed != node:
		case c.standIns || !c.restarted(s):
			return NodeState{Acked: c.summed[node]}
		case !c.down[s]:
			state.Doing = ""
		}
	}
	return state
}

func lossCaption(l trace.Loss) string {
	what := pick(l.Killed, "is killed", "falls silent for "+units.Duration(l.For))
	return fmt.Sprintf("TaskManager %d %s. Its subtasks stand still, and the JobManager does not know yet.", l.TaskManager, what)
}

var failures = map[model.Cause]string{
	model.CauseFailure:            "A task fails",
	model.CauseTaskManagerLost:    "The JobManager learns that a TaskManager is lost",
	model.CauseLongPause:          "The JobManager gives up a TaskManager that has paused for too long",
	model.CauseTransactionTimeout: "A sink fails, as its transaction has timed out",
	model.CauseCheckpointExpired:  "Too many checkpoints have failed",
	model.CauseCheckpointDeclined: "Too many checkpoints have failed",
}

func (c *camera) failureCaption(o trace.Outage) string {
	if o.Restart == len(c.run.Restarts) {
		return "The job fails, and is not restarted."
	}
	r, from := c.run.Restarts[o.Restart], "with no checkpoint to restore"
	if r.Checkpoint != nil && *r.Checkpoint == 0 {
		from = "back at a checkpoint from before the run"
	} else if r.Checkpoint != nil {
		from = "back at " + c.nameOf(*r.Checkpoint)
	}
	redo := units.Plural(r.RedoneRecords, "record")
	switch {
	case o.Rescales:
		return fmt.Sprintf("The job stops for a rescaling; %s, it must redo %s.", from, redo)
	case o.Whole:
		return fmt.Sprintf("%s, which takes the job down; %s, it must redo %s.", failures[r.Cause], from, redo)
	default:
		return fmt.Sprintf("%s, which takes down only %s; %s, that part must redo %s.", failures[r.Cause], c.partOfJob(o), from, redo)
	}
}

func (c *camera) restartCaption(s *step) string {
	e, from := s.events[0], "nothing: no checkpoint has completed"
	if e.Checkpoint != 0 {
		from = c.nameOf(e.Checkpoint)
	} else if c.run.Job.Start != model.StartFresh && c.run.Job.Checkpointing.Interval > 0 {
		from = "a checkpoint from before the run"
	}
	switch {
	case s.rescaled && e.Outage.Whole:
		return fmt.Sprintf("The rescaled job starts from %s. Its new subtasks are not drawn.", from)
	case s.rescaled:
		return fmt.Sprintf("A part of the rescaled job restarts from %s.", from)
	case e.Outage.Whole:
		return fmt.Sprintf("The job restarts from %s.", from)
	default:
		return fmt.Sprintf("%s %s from %s.", c.partOfJob(*e.Outage), subject{many: e.Outage.Real > 1}.verb("restart"), from)
	}
}

func (c *camera) partOfJob(o trace.Outage) string {
	return fmt.Sprintf("%s of the %s subtasks", units.Count(int64(o.Real)), units.Count(int64(c.realSubtasks())))
}

// nameOf tells a savepoint, from which a rescaled job may start, from a checkpoint.
func (c *camera) nameOf(id int64) string {
	checkpoint, _ := c.run.Checkpoint(id)
	return fmt.Sprintf("%s %d", checkpoint.Type, id)
}
