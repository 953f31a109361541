package importer

import (
	"regexp"
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// bufferCost is the CPU time of a barrier on an empty channel, as recorded in results/flink/wide.
const bufferCost seconds = 13e-6

// The model's bounds on a TaskManager's cores.
const fewestCores, mostCores = 0.01, 100_000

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

func (j *job) processes() (all []*process) {
	if j.TaskManagers == nil {
		return nil
	}
	var embedded *process
	slots := j.slotsOn()
	for _, tm := range j.TaskManagers.List {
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
func (j *job) coresUsed(tm dump.TaskManager) dump.Optional {
	earlier := j.earlier
	if earlier == nil || earlier.TaskManagers == nil {
		load := tm.Metrics.Find(dump.CPULoad).Value
		return dump.Optional{Value: load.Value * float64(tm.Hardware.Cores), Known: load.Value > 0 && load.Value <= 1}
	}
	var before dump.Metrics
	if i := slices.IndexFunc(earlier.TaskManagers.List, func(old dump.TaskManager) bool { return old.ID == tm.ID }); i >= 0 {
		before = earlier.TaskManagers.List[i].Metrics
	}
	nanos := metrics{tm.Metrics, before, true, slices.Max(mapped(j.vertices, func(v *vertex) seconds { return v.metrics.span }))}.rate(dump.CPUTime)
	return dump.Optional{Value: nanos.Value / 1e9, Known: nanos.Known && nanos.Value > 0}
}

// inferProcessors tells computing from waiting: busy time counts both, and a
// process's CPU time only the first. Flink does not say whose CPU time it is, so
// every vertex gets the same share.
func (j *job) inferProcessors() {
	all := filtered(j.processes(), func(p *process) bool { return p.cores >= 1 })
	if len(all) == 0 {
		return
	}
	onHost, demand := map[string]float64{}, j.demand()
	for _, p := range all {
		onHost[p.host] += float64(len(p.taskManagers))
	}
	var busy, used, cores, each, managers float64
	var shared bool
	for _, p := range all {
		share := p.cores * float64(len(p.taskManagers)) / onHost[p.host]
		each, managers = each+share, managers+float64(len(p.taskManagers))
		if p.used.Known {
			busy += sum(mapped(p.taskManagers, func(id string) float64 { return demand[id] }))
			used, cores, shared = used+p.used.Value, cores+share, shared || p.shared
		}
	}
	each /= managers
	if used == 0 {
		j.assumeWaiting(each)
		return
	}
	computing, mark := min(1, ratio(used, busy)), measured("its TaskManagers compute for %s cores, while their subtasks are busy for %s", twoDigits(used), twoDigits(busy))
	full := used > 0.9*cores
	switch {
	case full && busy > used: // the rest of the busy time is the wait for a core
		j.scaleCosts(computing)
		computing, mark = 1, measured("its TaskManagers' processors are full")
	case shared:
		most := computing
		computing, mark = most/2, guessed("its TaskManagers compute for %s cores, but also for others; half is taken for this job's", twoDigits(used))
		// A cost is mostly of one kind. With less CPU time than the busiest vertex would take, that one waits.
		if used > 0.85*slices.Max(mapped(j.vertices, (*vertex).mayCompute)) {
			j.doubt("the CPU time of the TaskManagers, which also work for others, may all be this job's",
				"A run on TaskManagers of its own would tell", func() { j.setComputing(most, mark) })
		}
	}
	j.setComputing(computing, mark)
	if !full { // a thread that finds a free core has all of it
		each = max(each, 1)
	}
	// TaskManagers on one host can take each other's part.
	for _, p := range all {
		for _, id := range p.taskManagers {
			each = max(each, min(p.cores, demand[id]*computing))
		}
	}
	j.cores.set(clamp(each, fewestCores, mostCores), measured("the machines' cores, over the TaskManagers on each"))
	j.bufferCost.set(bufferCost, byDefault("Flink does not measure it"))
}

// assumeWaiting is for a job whose CPU time is unknown.
func (j *job) assumeWaiting(cores float64) {
	j.doubt("the busy time may be waiting, or computing on processors that more subtasks would have to share",
		"The TaskManagers' CPU metrics would tell; set cluster.cores if the job computes", func() {
			j.cores.set(clamp(cores, fewestCores, mostCores), guessed(""))
		})
}

// demand is, by TaskManager, the busy time that may be computing.
func (j *job) demand() map[string]float64 {
	demand := map[string]float64{}
	for _, v := range j.vertices {
		for _, s := range v.subtasks {
			demand[s.taskManager] += float64(s.busy.Value * (1 - v.waitsOutside()))
		}
	}
	return demand
}

// mayCompute is the most cores that a vertex can be using.
func (v *vertex) mayCompute() float64 { return v.total(busy) * (1 - v.waitsOutside()) }

// waitsOutside is the part of a vertex's busy time that is known to be a wait for another system.
func (v *vertex) waitsOutside() float64 {
	if v.async.full || v.batch.cost.mark != "" || v.commit.mark != "" {
		return v.claimed
	}
	return 0
}

func (j *job) setComputing(share float64, mark mark) {
	for _, v := range j.vertices {
		v.waiting = marked[float64]{}
		if waiting := 1 - share*(1-v.waitsOutside()); waiting > 0.02 && v.most(busy) >= loaded {
			v.waiting.set(waiting, mark)
		}
	}
}

func (j *job) scaleCosts(factor float64) {
	for _, v := range j.vertices {
		v.cost.value = mapped(v.cost.value, func(cost seconds) seconds { return cost * factor })
		v.window.cost.value *= factor
		v.bundle.cost.value *= factor
		for _, e := range v.inputs {
			e.cost.value *= factor
		}
	}
}

func twoDigits(x float64) string { return units.Number(units.Round(x, 2)) }
