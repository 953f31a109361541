package randomjob

import (
	"time"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/model"
)

func randomGrowth(t *rapid.T, job *model.Job) {
	for i := range job.Vertices {
		if s := &job.Vertices[i].State; sometimes(t, "state grows") {
			s.Grows, s.WithTime = oneOf[model.BytesPerSecond](t, "growth", 10<<10, 1<<20), sometimes(t, "with time")
			s.AtRate = oneOf[model.Rate](t, "at rate", 0, 0, 1000)
			s.Limit, s.TTL = oneOf(t, "state limit", 0, 2*model.MiB), oneOf(t, "ttl", 0, 2*time.Second)
		}
	}
	job.Age = oneOf(t, "age", 0, 0, time.Second)
	job.Checkpointing.StreamLimit = oneOf(t, "stream limit", 0, 0, 0, 0, 0, 0, 512*model.KiB)
}

// randomMishaps needs the rest of the job.
func randomMishaps(t *rapid.T, job *model.Job) {
	job.Failover = model.Failover{
		Full: sometimes(t, "full failover"), LocalRecovery: sometimes(t, "local recovery"),
		SlotTimeout:      oneOf(t, "slot timeout", time.Minute, 200*ms),
		Heartbeat:        model.Heartbeat{Interval: 100 * ms, Timeout: oneOf(t, "heartbeat timeout", 500*ms, 250*ms), Refusals: oneOf(t, "refusals", 2, -1)},
		OutputDownstream: rapid.Bool().Draw(t, "output downstream"), DuringRecovery: rapid.Bool().Draw(t, "during recovery"),
		PromptCheckpoint: rapid.Bool().Draw(t, "prompt checkpoint"),
	}
	job.MeanTimeBetweenFailures = oneOf(t, "mean time between failures", 0, 0, 0, 0, 3*time.Second)
	for range oneOf(t, "rescalings", 0, 0, 0, 1, 2) {
		r := model.Rescaling{
			At: someTime(t, "rescaling", job.Duration), Parallelism: rapid.IntRange(1, 5).Draw(t, "new parallelism"),
			FromSavepoint: sometimes(t, "from a savepoint"), Wait: oneOf(t, "wait", 0, 100*ms),
		}
		if rapid.Bool().Draw(t, "one vertex") {
			r.Vertices = []string{rapid.SampledFrom(job.Vertices).Draw(t, "rescaled").Name}
		}
		job.Rescalings = append(job.Rescalings, r)
	}
	for range oneOf(t, "failures", 0, 1, 1, 3) {
		job.Failures = append(job.Failures, randomFailure(t, *job))
	}
}

func randomFailure(t *rapid.T, job model.Job) model.Failure {
	f := model.Failure{At: someTime(t, "failure", job.Duration), WorstMoment: sometimes(t, "worst moment")}
	switch oneOf(t, "what fails", "a task", "a task", "this task", "killed", "silent") {
	case "this task":
		v := rapid.SampledFrom(job.Vertices).Draw(t, "thrower")
		f.Vertex, f.Subtask = v.Name, v.Parallelism-1
		for _, r := range job.Rescalings { // the subtask must still be there
			f.Subtask = min(f.Subtask, r.Parallelism-1)
		}
	case "silent":
		f.SilentFor = oneOf(t, "silent for", 100*ms, 800*ms)
		fallthrough
	case "killed":
		f.TaskManager = new(rapid.IntRange(0, job.TaskManagersUsed()-1).Draw(t, "taskmanager"))
		f.BackAfter = oneOf(t, "back after", nil, new(50*ms), new(700*ms))
	}
	return f
}
