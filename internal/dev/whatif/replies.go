package whatif

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// meters is the [trace.Observer] that reads every thread halfway through a run, and at its end.
type meters struct {
	end      time.Duration
	subtasks []trace.Subtask
	read     [2][]trace.Thread
}

func (m *meters) Event(trace.Event) {}

func (m *meters) Begin(topology trace.Topology, view trace.View) {
	m.subtasks = topology.Subtasks
	for r, at := range []time.Duration{m.end / 2, m.end - 1} {
		view.At(at, func() {
			for i := range m.subtasks {
				m.read[r] = append(m.read[r], view.Subtask(i))
			}
		})
	}
}

// dumpOf simulates a job, and gives only what Flink's REST API would: a sample of its second half,
// and its last ten checkpoints. No name gives a batch, a commit or asynchronous calls away.
func dumpOf(ctx context.Context, job model.Job) (*dump.Dump, error) {
	m := &meters{end: job.Duration}
	seen, _, err := observation.Run(ctx, job, model.Options{})
	if err == nil {
		_, err = model.Run(trace.With(ctx, m), job, model.Options{})
	}
	if err != nil {
		return nil, err
	}
	const history = 10
	d := &dump.Dump{Earlier: m.reading(job, seen, 0), Now: m.reading(job, seen, 1)}
	c, millis := job.Checkpointing, func(d time.Duration) dump.Optional { return num.Known(1000 * d.Seconds()) }
	d.Now.Cluster, d.Now.Checkpoints = &dump.Cluster{Version: "2.2.0"}, &dump.Checkpoints{History: num.Last(seen.History, history)}
	d.Now.Checkpoints.Counts.Completed = dump.Number(len(num.Filter(seen.History, observation.Completed)))
	d.Now.CheckpointConfig = &dump.CheckpointConfig{Mode: "exactly_once", Interval: millis(c.Interval), Timeout: millis(c.Timeout), Unaligned: &c.Unaligned}
	d.Now.Settings = &[]dump.Setting{{Key: flinkconf.KeyMiniBatchLatency, Value: "2s"}}
	for v, vertex := range seen.Vertices {
		for _, given := range num.Last(vertex.Acks, history) {
			acks := &dump.Acks{Subtasks: make([]dump.Ack, len(vertex.Subtasks))}
			for _, ack := range given {
				acks.Subtasks[ack.Index] = *ack
			}
			d.Now.Vertices[v].Acks = append(d.Now.Vertices[v].Acks, acks)
		}
	}
	return d, nil
}

func (m *meters) reading(job model.Job, seen *observation.Job, r int) *dump.Reading {
	now := dump.Number(job.Duration.Milliseconds() * int64(r+1) / 2)
	reading := &dump.Reading{Job: dump.Job{Listed: dump.Listed{ID: "1", Name: "random", State: "RUNNING"}, Now: now}}
	sent, sizes := map[string]float64{}, map[string]float64{}
	for i, s := range m.subtasks {
		v := job.Vertices[s.Vertex]
		sent[v.Name], sizes[v.Name] = sent[v.Name]+float64(m.read[r][i].Emitted), float64(v.RecordSize)
	}
	for at, v := range job.Vertices {
		node, name := dump.Node{ID: v.Name}, v.Name
		var records, bytes float64
		for i, in := range v.Inputs {
			node.Inputs = append(node.Inputs, dump.Input{Num: i, From: in.From, Strategy: strings.ToUpper(string(in.Partition))})
			records, bytes = records+sent[in.From], bytes+sent[in.From]*sizes[in.From]
		}
		if v.Window != nil {
			node.Description = fmt.Sprintf("TumblingProcessingTimeWindows(%d)", v.Window.Every.Milliseconds())
		} else if v.Bundle != nil {
			name = fmt.Sprintf("GlobalGroupAggregate[%d]", at)
		}
		replies := m.vertex(job, at, r, name, num.Ratio(bytes, records), seen.Vertices[at].Mailbox)
		reading.Job.Vertices = append(reading.Job.Vertices, dump.JobVertex{ID: v.Name, Name: name, Parallelism: v.Parallelism, MaxParallelism: 128, Status: "RUNNING", Duration: now})
		reading.Job.Plan.Nodes, reading.Vertices = append(reading.Job.Plan.Nodes, node), append(reading.Vertices, replies)
	}
	return reading
}

func (m *meters) vertex(job model.Job, at, r int, operator string, readSize float64, mailbox observation.Mailbox) dump.Vertex {
	v, replies, metrics := job.Vertices[at], dump.Vertex{Subtasks: &dump.Subtasks{}}, map[string]dump.Metric{}
	add := func(id string, x float64) {
		metrics[id] = dump.Metric{ID: id, Sum: num.Known(metrics[id].Sum.Value + x), Max: num.Known(max(metrics[id].Max.Value, x))}
	}
	for i, s := range m.subtasks {
		thread := m.read[r][i]
		if s.Vertex != at {
			continue
		}
		var busy, all time.Duration
		for a, spent := range thread.Spent {
			busy, all = busy+num.Pick(trace.Activity(a).Busy(), spent, 0), all+spent
		}
		blocked := thread.Spent[trace.SoftBlocked] + thread.Spent[trace.HardBlocked]
		in, out := float64(thread.Records), num.Pick(v.Async != nil, float64(thread.Records-thread.Held), float64(thread.Emitted))
		read, written := num.Pick(len(v.Inputs) > 0, in, 0), num.Pick(at < len(job.Vertices)-1, float64(thread.Emitted), 0)
		replies.Subtasks.Subtasks = append(replies.Subtasks.Subtasks, dump.Subtask{Index: s.Index, TaskManager: fmt.Sprint(s.TaskManager), Metrics: dump.Counters{
			ReadRecords: dump.Number(read), ReadBytes: dump.Number(read * readSize), WriteRecords: dump.Number(written), WriteBytes: dump.Number(written * float64(v.RecordSize)),
			Busy: num.Known(1000 * busy.Seconds()), Backpressured: num.Known(1000 * blocked.Seconds()), Idle: num.Known(1000 * (all - busy - blocked).Seconds()),
		}})
		add("hardBackPressuredTimeMsPerSecond", 1000*thread.Spent[trace.HardBlocked].Seconds()/all.Seconds())
		add(operator+".numRecordsIn", read)
		add(operator+".numRecordsOut", out)
		for id, wait := range map[string]num.Seconds{"mean": mailbox.Mean, "median": mailbox.Median, "p75": mailbox.P75, "p90": mailbox.P90, "max": mailbox.Longest} {
			add("mailboxLatencyMs_"+id, 1000*wait)
		}
		if len(v.Inputs) == 0 {
			add(operator+".pendingRecords", max(0, (float64(v.Backlog)+float64(v.Rate[0].Rate)*all.Seconds())/float64(v.Parallelism)-in))
		}
	}
	for _, metric := range metrics {
		replies.Metrics = append(replies.Metrics, metric)
	}
	slices.SortFunc(replies.Metrics, func(a, b dump.Metric) int { return strings.Compare(a.ID, b.ID) })
	return replies
}
