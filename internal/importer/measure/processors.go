package measure

import (
	"regexp"
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
)

// process is a JVM that holds some of the job.
type process struct {
	taskManagers []string
	host         string
	cores        float64
	used         dump.Optional // cores
	// shared says that it may also work for others than this job.
	shared bool
}

// rpcHost finds the host in a TaskManager's address. One that has none runs inside
// the JobManager's process, as in an IDE or a test.
var rpcHost = regexp.MustCompile(`@([^/]+):\d+/`)

func (j *Job) processes() (all []*process) {
	if j.flink.TaskManagers == nil {
		return nil
	}
	var embedded *process
	slots := j.slotsOn()
	for _, tm := range j.flink.TaskManagers.List {
		p := &process{cores: float64(tm.Hardware.Cores), used: j.coresUsed(tm), shared: int(tm.Slots-tm.FreeSlots) > slots[tm.ID]}
		if host := rpcHost.FindStringSubmatch(tm.Path); host != nil {
			p.host, all = host[1], append(all, p)
		} else if embedded == nil {
			embedded, p.shared, all = p, true, append(all, p)
		} else {
			p = embedded
		}
		p.taskManagers = append(p.taskManagers, tm.ID)
	}
	return all
}

// coresUsed takes the CPU time between two readings. Without a sample it takes the
// present load, as a TaskManager may be much older than the job.
func (j *Job) coresUsed(tm dump.TaskManager) dump.Optional {
	earlier := j.earlier
	if earlier == nil || earlier.TaskManagers == nil {
		load := tm.Metrics.Find(dump.CPULoad).Value
		return dump.Optional{Value: load.Value * float64(tm.Hardware.Cores), Known: load.Value > 0 && load.Value <= 1}
	}
	var before dump.Metrics
	if i := slices.IndexFunc(earlier.TaskManagers.List, func(old dump.TaskManager) bool { return old.ID == tm.ID }); i >= 0 {
		before = earlier.TaskManagers.List[i].Metrics
	}
	nanos := observation.Metrics{Now: tm.Metrics, Before: before, Sampled: true, Span: slices.Max(num.Map(j.Vertices, func(v *Vertex) num.Seconds { return v.Metrics.Span }))}.Rate(dump.CPUTime)
	return dump.Optional{Value: nanos.Value / 1e9, Known: nanos.Known && nanos.Value > 0}
}

// CPU is what the job's processes compute. Busy time counts waiting too, and CPU time does not,
// but Flink does not say whose CPU time it is.
type CPU struct {
	// Cores are those of one TaskManager's part of its host, or 0. Most is those of a whole host.
	Cores, Most float64
	// Used is the cores at work in the processes for which that is known, and Counted their TaskManagers.
	Used    float64
	Counted map[string]bool
	// Shared says that they may also work for others, and Full that they can compute no more.
	Shared, Full bool
}

func (j *Job) measureCPU() {
	all := num.Filter(j.processes(), func(p *process) bool { return p.cores >= 1 })
	onHost := map[string]float64{}
	for _, p := range all {
		onHost[p.host] += float64(len(p.taskManagers))
	}
	cpu, managers, counted := CPU{Counted: map[string]bool{}}, 0.0, 0.0
	for _, p := range all {
		share := p.cores * float64(len(p.taskManagers)) / onHost[p.host]
		cpu.Cores, cpu.Most, managers = cpu.Cores+share, max(cpu.Most, p.cores), managers+float64(len(p.taskManagers))
		if p.used.Known {
			cpu.Used, cpu.Shared, counted = cpu.Used+p.used.Value, cpu.Shared || p.shared, counted+share
			for _, id := range p.taskManagers {
				cpu.Counted[id] = true
			}
		}
	}
	cpu.Cores, cpu.Full = num.Ratio(cpu.Cores, managers), cpu.Used > 0.9*counted
	j.CPU = cpu
}
