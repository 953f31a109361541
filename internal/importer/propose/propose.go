// Package propose fills in what arithmetic leaves open. Its one table has a row for each cause:
// how likely it is for a vertex, and what it sets, from parameters with a first guess and a range.
// It decides nothing. Package fit does, by simulation, so two causes at once need no rule.
package propose

import (
	"fmt"

	"github.com/ckptsim/ckptsim/internal/importer/measure"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
)

// cause is one thing that a vertex may do. Those that take a part of its busy time do so in
// the table's order, and its records get the rest.
type cause struct {
	name string
	Topic
	likely func(*vertex) float64 // 0 is impossible, and 1 certain
	apply  func(*vertex)
}

// Topic is what some values are about, and what would settle them. %[1]s stands for a vertex.
type Topic struct{ About, Ask string }

var (
	busyTime = Topic{"what %[1]s spends its time on", "a flame graph of %[1]s"}
	inputs   = Topic{"what each input of %[1]s costs", "a flame graph of %[1]s"}
)

var causes = []cause{
	{"arrivals", Topic{"the rate of %[1]s", "a longer --sample of %[1]s"}, roughRate, arrivals},
	{"slow filling", Topic{"the rate of %[1]s", "the rate at which records arrive for %[1]s"}, fillsSlowly, slowFilling},
	{"few partitions", Topic{"whether more subtasks of %[1]s get records", "the number of partitions of %[1]s"}, limitsItself, fewPartitions},
	{"slight skew", Topic{"the skew of %[1]s", "a longer --sample of %[1]s"}, hidesSkew, slightSkew},
	{"compactions", Topic{"the compactions of %[1]s", "a longer history of the uploads of %[1]s"}, flushesMemtables, rocksDB},
	{"calls", Topic{"the calls of %[1]s", "the capacity, order and latency of the calls of %[1]s"}, mayCall, calls},
	{"commit", busyTime, mayCommit, commit},
	{"full batches", busyTime, maySendBatches, fullBatches},
	{"flush", Topic{"the flush of %[1]s", "the time of the flush of %[1]s at another checkpoint interval"}, mayFlush, flush},
	{"stalls", busyTime, mayStall, stalls},
	{"window", busyTime, hasWindow, window},
	{"bundle", busyTime, hasBundle, bundle},
	{"silent timers", busyTime, mayFireSilently, silentTimers},
	{"unnamed window", busyTime, mayHideWindow, unnamedWindow},
	{"leading input", inputs, joinsBacklogs, leadingInput},
	{"input costs", inputs, hasTwoCosts, inputCosts},
	{"records", busyTime, hasOpenCost, records},
}

// Proposal is the values of one point.
type Proposal struct {
	Values sketch.Values
	Topics map[sketch.Path]Topic
	Draws  []Draw
}

// draft is a proposal in the making.
type draft struct {
	job *measure.Job
	*dice
	values    sketch.Values
	vertices  []*vertex
	batchSize float64 // of mini-batches; 0 until one is met
}

// vertex is one of a draft.
type vertex struct {
	*draft
	*measure.Vertex
	// left is the busy time, in threads, that no cause has taken. Of what they have, outside is
	// spent waiting for another system.
	left, outside float64
	// others is the records a second whose cost is the vertex's own.
	others         float64
	calls, batches bool
	bursts         bool // it has a window
}

// At gives the values of a point.
func At(job *measure.Job, point Point) Proposal {
	d, p := &draft{job: job, dice: &dice{point: point}}, Proposal{Values: sketch.Values{}, Topics: map[sketch.Path]Topic{}}
	step := func(prefix string, topic Topic, apply func()) {
		d.prefix, d.values = prefix+": ", sketch.Values{}
		apply()
		for path, value := range d.values {
			if p.Values[path] = value; p.Topics[path] == (Topic{}) {
				p.Topics[path] = topic
			}
		}
	}
	for _, measured := range job.Vertices {
		v := &vertex{draft: d, Vertex: measured, left: measured.Work, others: measured.Records(), bursts: measured.Window != nil}
		d.vertices = append(d.vertices, v)
		topic := Topic{} // the records get what is left, so they are of the topic of what took the rest
		for _, c := range causes {
			if likely := c.likely(v); likely > 0 {
				if c.name != "records" || topic == (Topic{}) {
					topic = Topic{fmt.Sprintf(c.About, v.Name), fmt.Sprintf(c.Ask, v.Name)}
				}
				step(v.Name+": "+c.name, topic, func() {
					if d.chance("is there", likely) {
						c.apply(v)
					}
				})
			}
		}
	}
	step("storage", Topic{"the storage's speed", "the latency and the bandwidth of the checkpoint storage"}, d.storage)
	step("processors", Topic{"how much of the busy time is computing", "the CPU time of TaskManagers that run only this job"}, d.processors)
	p.Draws = d.draws
	return p
}

func (v *vertex) set(key, text string, mark sketch.Mark) { v.values.Set(v.At, key, text, mark) }

// nearlyAll is a first guess at a cause's part of the busy time. A thread's time is mostly of one kind.
const nearlyAll = 0.98

// claim takes a part of the busy time that is left, and returns it in threads.
func (v *vertex) claim(guess, factor float64) float64 {
	taken := float64(v.left * v.share("part", guess, factor))
	v.left -= taken
	return taken
}
