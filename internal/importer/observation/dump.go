package observation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Dump arranges Flink's replies as a graph.
func Dump(d *dump.Dump) (*Job, error) {
	j, now, earlier := &Job{}, d.Now, d.Earlier
	if now.Checkpoints != nil {
		j.History = now.Checkpoints.History
	}
	if earlier != nil {
		if j.NoSample = whyNoSample(earlier, now); j.NoSample != "" {
			earlier = nil
		}
	}
	j.Sampled = earlier != nil

	byID, names := map[string]*Vertex{}, namer{}
	for i, reply := range now.Job.Vertices {
		if byID[reply.ID] != nil {
			return nil, fmt.Errorf("two vertices have the ID %s", reply.ID)
		}
		v := &Vertex{
			Name: names.name(reply.Name), Label: reply.Name, GroupID: reply.SlotSharingGroup, KeyGroups: reply.MaxParallelism,
			Finished: finishedEarly(&now.Job, reply), Age: num.FromMillis(reply.Duration),
		}
		v.readCounters(now, earlier, i)
		v.readChain(now, earlier, i)
		v.readAcks(now.Vertices[i].Acks)
		byID[reply.ID], j.Vertices = v, append(j.Vertices, v)
	}
	if err := cmp.Or(connect(now.Job.Plan, byID), j.sortVertices()); err != nil {
		return nil, err
	}
	for _, v := range j.Vertices {
		v.countHandled()
	}
	j.dropWarmUp(now.Job.Now)
	return j, nil
}

// dropWarmUp leaves out a young job's first checkpoints, if they took far longer than those since.
// A cold JVM has no part in the model, nor in a sample that is taken later.
func (j *Job) dropWarmUp(now dump.Number) {
	const warmUp, fewestLeft, farLonger = 60, 4, 3
	for j.Sampled && len(j.History) > fewestLeft {
		age, later := j.Vertices[0].Age-num.FromMillis(now-j.History[0].Trigger), num.Map(num.Filter(j.History[1:], Completed), Took)
		if age < 0 || age > warmUp || !Completed(j.History[0]) || len(later) == 0 || Took(j.History[0]) < farLonger*slices.Max(num.Last(later, fewestLeft)) {
			return
		}
		j.History = j.History[1:]
		for _, v := range j.Vertices {
			v.Acks = v.Acks[1:]
		}
	}
}

func connect(plan dump.Plan, byID map[string]*Vertex) error {
	const maxEdges = 10_000
	planned, edges := map[*Vertex]bool{}, 0
	for _, node := range plan.Nodes {
		to := byID[node.ID]
		if to == nil || planned[to] {
			return fmt.Errorf("the plan's node %s is repeated, or is none of the job's vertices", units.Quote(node.ID))
		}
		planned[to], to.Description = true, node.Description
		if edges += len(node.Inputs); edges > maxEdges {
			return fmt.Errorf("the job is past the limit of %s edges", units.Count(maxEdges))
		}
		for _, in := range slices.SortedStableFunc(slices.Values(node.Inputs), func(a, b dump.Input) int { return cmp.Compare(a.Num, b.Num) }) {
			if byID[in.From] == nil {
				return fmt.Errorf("%s reads from %s, which is none of the job's vertices", to.Name, units.Quote(in.From))
			}
			to.Feeds = append(to.Feeds, Feed{byID[in.From], in.Strategy})
		}
	}
	if len(planned) < len(byID) {
		return errors.New("the plan lacks some of the job's vertices")
	}
	return nil
}

// sortVertices puts each vertex after its inputs, and else keeps Flink's order,
// which is that of deployment.
func (j *Job) sortVertices() error {
	var sorted []*Vertex
	placed := map[*Vertex]bool{}
	for len(sorted) < len(j.Vertices) {
		next := slices.IndexFunc(j.Vertices, func(v *Vertex) bool {
			return !placed[v] && !slices.ContainsFunc(v.Feeds, func(f Feed) bool { return !placed[f.From] })
		})
		if next < 0 {
			return errors.New("the job's plan has a cycle, and the model has no iterations")
		}
		sorted, placed[j.Vertices[next]] = append(sorted, j.Vertices[next]), true
	}
	j.Vertices = sorted
	return nil
}

func (v *Vertex) readAcks(byCheckpoint []*dump.Acks) {
	v.Acks = make([][]*dump.Ack, len(byCheckpoint))
	for c, reply := range byCheckpoint {
		if reply == nil || len(reply.Subtasks) != len(v.Subtasks) { // missing, or from before a rescaling
			continue
		}
		v.Acks[c] = make([]*dump.Ack, len(v.Subtasks))
		for i, ack := range reply.Subtasks {
			if ack.Status == "completed" && !ack.Aborted && ack.Index >= 0 && ack.Index < len(v.Subtasks) {
				v.Acks[c][ack.Index] = &reply.Subtasks[i]
			}
		}
	}
}

// finishedEarly reports whether a vertex ended while the job ran on. When a job is
// stopped with a savepoint, all of them finish, and their counters still hold.
func finishedEarly(job *dump.Job, v dump.JobVertex) bool {
	outlives := func(other dump.JobVertex) bool { return 0.9*other.Duration > v.Duration }
	return v.Status == "FINISHED" && (!job.Ended() || slices.ContainsFunc(job.Vertices, outlives))
}
