package model

import (
	"cmp"

	"github.com/ckptsim/ckptsim/model/internal/graph"
	"github.com/ckptsim/ckptsim/sim"
)

var balances = map[LoadBalance]graph.Balance{
	BalanceSlots:        graph.BalanceSlots,
	BalanceMinResources: graph.BalanceMinResources,
	BalanceTasks:        graph.BalanceTasks,
}

// unfold makes a job's subtasks, and places them.
func unfold(job Job) *graph.Graph {
	position, sinkEdges := job.positions(), job.Checkpointing.SinkEdges
	feedsCommitter := job.upstreamOf(func(v Vertex) bool { return v.Committer && sinkEdges == SinkEdgesUpstream })
	vertices := make([]graph.Vertex, len(job.Vertices))
	for i, v := range job.Vertices {
		vertices[i] = graph.Vertex{
			Parallelism: v.Parallelism, Group: cmp.Or(v.SlotSharingGroup, "default"),
			TaskManagers: v.TaskManagers, Files: v.ChannelStateFiles,
		}
		for _, in := range v.Inputs {
			pointwise := in.Partition == Forward || in.Partition == Rescale
			bySink := feedsCommitter[i] || in.InSink && sinkEdges != SinkEdgesNone
			vertices[i].Inputs = append(vertices[i].Inputs, graph.Input{
				From:      position[in.From],
				Pointwise: pointwise,
				Aligned:   pointwise || in.Partition == Broadcast || in.ForceAligned || bySink,
			})
		}
	}
	cluster := graph.Cluster{
		TaskManagers:    job.Cluster.TaskManagers,
		Slots:           job.Cluster.Slots,
		SubtasksPerFile: job.Checkpointing.SubtasksPerFile,
		Balance:         balances[job.Cluster.LoadBalance],
	}
	if job.Cluster.RandomSlots {
		cluster.SlotDraws = new(sim.NewStream(job.Seed).Named("slots"))
	}
	if job.Cluster.RandomFiles {
		cluster.FileDraws = new(sim.NewStream(job.Seed).Named("files"))
	}
	return graph.New(vertices, cluster)
}

func (j Job) positions() map[string]int {
	position := make(map[string]int, len(j.Vertices))
	for i, v := range j.Vertices {
		position[v.Name] = i
	}
	return position
}

// upstreamOf marks the vertices that match, and all that lie upstream of them.
func (j Job) upstreamOf(matches func(Vertex) bool) []bool {
	position, marked := j.positions(), make([]bool, len(j.Vertices))
	var mark func(i int)
	mark = func(i int) {
		if marked[i] {
			return
		}
		marked[i] = true
		for _, in := range j.Vertices[i].Inputs {
			mark(position[in.From])
		}
	}
	for i, v := range j.Vertices {
		if matches(v) {
			mark(i)
		}
	}
	return marked
}

// TaskManagersUsed is how many a valid job runs on.
func (j Job) TaskManagersUsed() int { return unfold(j).TaskManagers }
