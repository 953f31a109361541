package advise

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// lever is one thing that can be changed.
type lever struct {
	name     string
	tier     tier
	rank     int       // its place in the order of preference
	settings []setting // the fewest keys first, and then the gentlest
	caveat   string    // what the figures do not show of its price
	// needsUnaligned says that it does nothing to aligned checkpoints.
	needsUnaligned bool
}

type setting struct {
	title   string
	changes []change
	caveat  string // in place of the lever's
}

// tier is how drastic a lever is. Any answer in a lower one ranks first.
type tier int

const (
	optionTier tier = iota
	bufferTier
	jobTier
	tiers
)

// The options that advice may change.
const (
	checkpointing     = "execution.checkpointing."
	networkMemory     = "taskmanager.network.memory."
	keyUnaligned      = checkpointing + "unaligned.enabled"
	keyAlignedTimeout = checkpointing + "aligned-checkpoint-timeout"
	keyConcurrent     = checkpointing + "max-concurrent-checkpoints"
	keyInterruptible  = checkpointing + "unaligned.interruptible-timers.enabled"
	keySubtasksInFile = checkpointing + "unaligned.max-subtasks-per-channel-state-file"
	keyIncremental    = checkpointing + "incremental"
	keyTimeout        = checkpointing + "timeout"
	keyTolerable      = checkpointing + "tolerable-failed-checkpoints"
	keyDebloat        = networkMemory + "buffer-debloat.enabled"
	keyTarget         = networkMemory + "buffer-debloat.target"
	keySegment        = "taskmanager.memory.segment-size"
	keyMaxPerChannel  = networkMemory + "max-buffers-per-channel"
	keyPerChannel     = networkMemory + "buffers-per-channel"
	keyFloating       = networkMemory + "floating-buffers-per-gate"
	keyOverdraft      = networkMemory + "max-overdraft-buffers-per-gate"
)

const unalignedLever = "unaligned"

func (l *lever) add(title string, changes ...change) *setting {
	l.settings = append(l.settings, setting{title: title, changes: changes})
	return &l.settings[len(l.settings)-1]
}

func option(key, value string) change { return change{key: key, value: value} }

func timeOption(key string, d time.Duration) change { return option(key, units.ExactDuration(d)) }

// leversOf lists what could help a job, in order of preference.
func leversOf(job model.Job, result *model.Result, why *explain.Explanation, goals Goals, source runs.Source) []*lever {
	// bound is the time that a checkpoint may take.
	bound := job.Checkpointing.Timeout
	if goals.Duration > 0 {
		bound = min(bound, goals.Duration.Duration())
	}
	figures := summary.Of(job, result)
	all := []*lever{
		unaligned(job, bound, figures), debloating(job, bound), timers(job), files(job), incremental(job),
		timeout(job, figures), tolerance(job, figures), segments(job),
	}
	if readsBufferCounts(source, job) {
		all = append(all, overdraft(job), bufferCounts(job))
	}
	all = slices.Concat(all, partitioners(job), parallelisms(job, result, why))
	all = slices.DeleteFunc(all, func(l *lever) bool { return len(l.settings) == 0 })
	slices.SortStableFunc(all, func(a, b *lever) int { return cmp.Compare(a.tier, b.tier) })
	for i, l := range all {
		l.rank = i + 1
	}
	return all
}

func unaligned(job model.Job, bound time.Duration, figures summary.Summary) *lever {
	l := &lever{name: unalignedLever}
	c, own := job.Checkpointing, job.Policy.New != nil
	var on []change
	title := "set the aligned timeout to "
	switch {
	case persists(job):
	case own || c.Mode != model.ExactlyOnce:
		return l
	default:
		l.caveat = "In-flight data goes into each checkpoint, and is read again on a restore. Savepoints stay aligned."
		on = []change{option(keyUnaligned, "true")}
		if c.MaxConcurrent > 1 {
			on = append(on, option(keyConcurrent, "1"))
		}
		l.add("turn unaligned checkpoints on", on...)
		title = "turn unaligned checkpoints on, with an aligned timeout of "
	}
	// A timeout near the bound persists the least. One of over a minute or so is
	// no use in telling a slow checkpoint from a usual one.
	longest := min(bound, max(time.Minute, figures.Duration.Max.Duration()))
	for _, d := range slices.Compact([]time.Duration{tidy(longest * 9 / 10), tidy(longest / 2), tidy(longest / 5), 0}) {
		if d != c.AlignedTimeout {
			l.add(title+units.Duration(d), append(slices.Clone(on), timeOption(keyAlignedTimeout, d))...)
		}
	}
	if persists(job) && !own {
		l.add("turn unaligned checkpoints off", option(keyUnaligned, "false")).caveat = "Checkpoints then take as long as the queues do to drain."
	}
	return l
}

// tidy rounds a duration down to two digits and to whole milliseconds, as Flink needs.
func tidy(d time.Duration) time.Duration {
	unit := time.Millisecond
	for d >= 100*unit {
		unit *= 10
	}
	return d.Truncate(unit)
}

// roundTimes are the values that people give a target or a timeout.
var roundTimes = []time.Duration{
	10 * time.Millisecond, 20 * time.Millisecond, 50 * time.Millisecond, 100 * time.Millisecond, 200 * time.Millisecond,
	500 * time.Millisecond, time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 30 * time.Second,
	time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 30 * time.Minute, time.Hour, 2 * time.Hour, 6 * time.Hour,
}

func debloating(job model.Job, bound time.Duration) *lever {
	l := &lever{name: "debloating", caveat: "Debloating makes buffers smaller under load, which costs some CPU that the model does not count."}
	var on []change
	title := "lower the debloating target to "
	if !job.Debloat.Enabled {
		on = []change{option(keyDebloat, "true")}
		l.add("turn buffer debloating on", on...)
		title = "turn buffer debloating on, with a target of "
	}
	const targets = 4
	for _, d := range slices.Backward(roundTimes) {
		if d < job.Debloat.Target && d <= bound && len(l.settings) < len(on)+targets {
			l.add(title+units.Duration(d), append(slices.Clone(on), timeOption(keyTarget, d))...)
		}
	}
	return l
}

func timers(job model.Job) *lever {
	l := &lever{name: "timers", needsUnaligned: true, caveat: "Only operators that support it, such as SQL's windows, interrupt their timers."}
	can := slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool { return v.Window != nil && v.Window.Interruptible })
	if can && !job.Checkpointing.InterruptibleTimers {
		l.add("make timers interruptible", option(keyInterruptible, "true"))
	}
	return l
}

func files(job model.Job) *lever {
	l := &lever{name: "files", needsUnaligned: true, caveat: "Each checkpoint writes more files, which a file system or an object store may mind."}
	if job.Checkpointing.SubtasksPerFile > 1 {
		l.add("give each subtask its own channel-state file", option(keySubtasksInFile, "1"))
	}
	return l
}

func incremental(job model.Job) *lever {
	l := &lever{name: "incremental", caveat: "Incremental checkpoints need the RocksDB or ForSt state backend."}
	if !job.Checkpointing.Incremental && slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool { return v.State.Changed != nil }) {
		l.add("turn incremental checkpoints on", option(keyIncremental, "true"))
	}
	return l
}

// timeout is offered when a checkpoint expires, or comes near enough to do so on another seed.
func timeout(job model.Job, figures summary.Summary) *lever {
	l := &lever{name: "timeout", caveat: "Checkpoints are no faster for it: they are only given time to finish."}
	now := job.Checkpointing.Timeout
	if max(figures.Unfinished, figures.Duration.Max, figures.Savepoint.Max).Duration() < now/2 {
		return l
	}
	least := 3 * now
	for _, d := range roundTimes {
		if d >= least && len(l.settings) < 3 {
			l.add("raise the checkpoint timeout to "+units.Duration(d), timeOption(keyTimeout, d))
			least = 3 * d
		}
	}
	return l
}

// tolerance meets no goal, as checkpoints still fail. It can make a nearest miss
// that at least stops restarting.
func tolerance(job model.Job, figures summary.Summary) *lever {
	l := &lever{name: "tolerance", caveat: "The job stays up, but with no new checkpoint it commits no output, and a restart goes far back."}
	if n := job.Checkpointing.TolerableFailures; figures.Failed > n && n < 1_000_000 {
		more := strconv.Itoa(max(100, 10*n))
		l.add("tolerate "+more+" failed checkpoints in a row", option(keyTolerable, more))
	}
	return l
}

func segments(job model.Job) *lever {
	l := &lever{name: "segments", tier: bufferTier, caveat: "Smaller segments rank after unaligned checkpoints and debloating because the " +
		"model has no CPU cost for each buffer: it cannot show the throughput that they would cost you. Measure that first."}
	for _, size := range []model.Bytes{32 * model.KiB, 16 * model.KiB, 8 * model.KiB, 4 * model.KiB} {
		if size < job.Buffers.SegmentSize {
			l.add("shrink network buffers to "+units.Size(size), option(keySegment, units.ExactSize(size)))
		}
	}
	return l
}

// readsBufferCounts asks the loader, which alone knows the job's version of Flink.
func readsBufferCounts(source runs.Source, job model.Job) bool {
	other := job.Buffers.Overdraft + 1
	scenario, err := source.Load(option(keyOverdraft, strconv.Itoa(other)).String())
	return err == nil && scenario.Variants[0].Job.Buffers.Overdraft == other
}

func overdraft(job model.Job) *lever {
	l := &lever{name: "overdraft", needsUnaligned: true, caveat: "Overdraft buffers take network memory, and add to the data that is persisted."}
	for _, n := range []int{20, 100} {
		if n > job.Buffers.Overdraft {
			l.add("allow "+plural(n, "overdraft buffer"), option(keyOverdraft, strconv.Itoa(n)))
		}
	}
	return l
}

func bufferCounts(job model.Job) *lever {
	l := &lever{name: "buffer counts", tier: bufferTier,
		caveat: "Fewer buffers ride out bursts and network delays less well, and Flink 2 no longer reads these options."}
	b := job.Buffers
	var all []change
	lower := func(key string, now, to int, title string) {
		if now > to {
			all = append(all, option(key, strconv.Itoa(to)))
			l.add(title, all[len(all)-1])
		}
	}
	lower(keyMaxPerChannel, b.MaxPerChannel, 2, "let a channel queue only 2 buffers")
	lower(keyFloating, b.FloatingPerGate, 2, "give a gate only 2 floating buffers")
	lower(keyPerChannel, b.PerChannel, 1, "give a channel only 1 exclusive buffer")
	if len(all) > 1 {
		l.add("use fewer network buffers", all...)
	}
	return l
}
