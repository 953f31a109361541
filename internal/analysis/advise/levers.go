package advise

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/text/words"
	"github.com/ckptsim/ckptsim/model"
)

// lever is one thing that can be changed.
type lever struct {
	name     string
	tier     tier
	rank     int       // its place in the order of preference
	settings []setting // the fewest keys first, and then the gentlest
	caveats  []string  // what the figures do not show of its price, a short line each
	// needsUnaligned says that it does nothing to aligned checkpoints.
	needsUnaligned bool
	// suits, if set, reports whether the lever could help a trial. Some levers can
	// meet a goal by luck alone, so they are added only where they have a cause to remove.
	suits func(*trial) bool
}

type setting struct {
	title   string
	changes []change
	caveats []string // in place of the lever's
}

// tier is how drastic a lever is. Any answer in a lower one ranks first.
type tier int

const (
	optionTier tier = iota
	bufferTier
	jobTier
	tiers
)

const unalignedLever = "unaligned"

func (l *lever) add(title string, changes ...change) *setting {
	l.settings = append(l.settings, setting{title: title, changes: changes})
	return &l.settings[len(l.settings)-1]
}

// lines makes a list of caveats.
func lines(caveats ...string) []string { return caveats }

// leverCaveats are those of a trial's levers, and its hazards that only inform, each once.
func (s *search) leverCaveats(t *trial) (all []string) {
	for _, m := range t.moves {
		caveats := m.lever.settings[m.setting].caveats
		if caveats == nil {
			caveats = m.lever.caveats
		}
		for _, caveat := range caveats {
			if !slices.Contains(all, caveat) {
				all = append(all, caveat)
			}
		}
	}
	for _, h := range s.hazards(t) {
		if h.Quiet {
			all = append(all, words.Capital(words.Stop(h.String())))
		}
	}
	return all
}

func option(key, value string) change { return change{key: key, value: value} }

func timeOption(key string, d time.Duration) change { return option(key, units.ExactDuration(d)) }

// leversOf lists what could help the job, in order of preference.
func (s *search) leversOf(result *model.Result) []*lever {
	job := s.job
	// bound is the time that a checkpoint may take.
	bound := job.Checkpointing.Timeout
	if s.Goals.Duration > 0 {
		bound = min(bound, s.Goals.Duration.Duration())
	}
	figures := summary.Of(job, result)
	all := slices.Concat(
		[]*lever{s.directory(), s.networkMemory()},
		[]*lever{s.unaligned(bound, figures), debloating(job, bound), timers(job), files(job), incremental(job)},
		operatorOptions(job, bound),
		[]*lever{s.restartStrategy(), s.localRecovery(), s.quickerHeartbeats(), s.patientHeartbeats()},
		[]*lever{timeout(job), s.longerPause(), s.longerInterval(), s.shorterPeriod(), tolerance(job, figures)},
		[]*lever{overdraft(job), segments(job), bufferCounts(job)},
		operatorCode(job), s.partitioners(), s.widenings(result), s.transactionTimeouts(), []*lever{s.idleTimeouts()})
	all = slices.DeleteFunc(all, func(l *lever) bool { return len(l.settings) == 0 })
	slices.SortStableFunc(all, func(a, b *lever) int { return cmp.Compare(a.tier, b.tier) })
	for i, l := range all {
		l.rank = i + 1
	}
	return all
}

var alignedAgain = setting{
	title: "turn unaligned checkpoints off", changes: []change{option(flinkconf.KeyUnaligned, "false")},
	caveats: lines("Checkpoints then take as long as the queues do to drain."),
}

func (s *search) unaligned(bound time.Duration, figures summary.Summary) *lever {
	l, job := &lever{name: unalignedLever}, s.job
	c, own := job.Checkpointing, job.Policy.New != nil
	var on []change
	title := "set the aligned timeout to "
	switch {
	case persists(job) && !own && s.now.why.Cause == explain.Deadlock: // an aligned timeout would only put it off
		l.settings = []setting{alignedAgain}
		return l
	case persists(job):
	case own || c.Mode != model.ExactlyOnce:
		return l
	default:
		l.caveats = lines("Each checkpoint then holds in-flight data, which a restore reads. Savepoints stay aligned.")
		on = []change{option(flinkconf.KeyUnaligned, "true")}
		if c.MaxConcurrent > 1 {
			on = append(on, option(flinkconf.KeyConcurrent, "1"))
		}
		l.add("turn unaligned checkpoints on", on...)
		title = "turn unaligned checkpoints on, with an aligned timeout of "
	}
	// A timeout near the bound persists the least. One of over a minute or so is
	// no use in telling a slow checkpoint from a usual one.
	longest := min(bound, max(time.Minute, figures.Duration.Max.Duration()))
	timeouts := []time.Duration{tidy(longest * 9 / 10), tidy(longest / 2), tidy(longest / 5), 0}
	// Before 1.16 a barrier in an output queue ignores the timeout, so only 0 is sure to help.
	if s.version.Before(flinkconf.Version{Major: 1, Minor: 16}) {
		timeouts = []time.Duration{0}
	}
	for _, d := range slices.Compact(timeouts) {
		if d != c.AlignedTimeout {
			l.add(title+units.Duration(d), append(slices.Clone(on), timeOption(flinkconf.KeyAlignedTimeout, d))...)
		}
	}
	if persists(job) && !own {
		l.settings = append(l.settings, alignedAgain)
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
	l := &lever{name: "debloating", caveats: lines("Debloating makes buffers smaller under load.", bufferCostCaveat(job))}
	var on []change
	title := "lower the debloating target to "
	if !job.Debloat.Enabled {
		on = []change{option(flinkconf.KeyDebloat, "true")}
		l.add("turn buffer debloating on", on...)
		title = "turn buffer debloating on, with a target of "
	}
	const targets = 4
	for _, d := range slices.Backward(roundTimes) {
		if d < job.Debloat.Target && d <= bound && len(l.settings) < len(on)+targets {
			l.add(title+units.Duration(d), append(slices.Clone(on), timeOption(flinkconf.KeyDebloatTarget, d))...)
		}
	}
	return l
}

func timers(job model.Job) *lever {
	l := &lever{name: "timers", needsUnaligned: true, caveats: lines("Only operators that support it, such as SQL's windows, interrupt their timers.")}
	can := slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool { return v.Window != nil && v.Window.Interruptible })
	if can && !job.Checkpointing.InterruptibleTimers {
		l.add("make timers interruptible", option(flinkconf.KeyInterruptible, "true"))
	}
	return l
}

func files(job model.Job) *lever {
	l := &lever{name: "files", needsUnaligned: true, caveats: lines("Each checkpoint writes more files, which a file system or an object store may mind."),
		suits: func(t *trial) bool { return persists(t.job) }}
	if job.Checkpointing.SubtasksPerFile > 1 {
		l.add("give each subtask its own channel-state file", option(flinkconf.KeySubtasksInFile, "1"))
	}
	return l
}

func incremental(job model.Job) *lever {
	l := &lever{name: "incremental", caveats: lines("Incremental checkpoints need the RocksDB or ForSt state backend.")}
	if !job.Checkpointing.Incremental && slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool { return v.State.Changed != nil }) {
		l.add("turn incremental checkpoints on", option(flinkconf.KeyIncremental, "true"))
	}
	return l
}

// bufferCostCaveat says whether the price shows what more and smaller buffers cost.
func bufferCostCaveat(job model.Job) string {
	if job.Cluster.BufferCost > 0 {
		return "The price counts " + units.Duration(job.Cluster.BufferCost) + " of CPU for each buffer."
	}
	return "Each buffer costs some CPU, which this scenario does not count."
}

func segments(job model.Job) *lever {
	l := &lever{name: "segments", tier: bufferTier, caveats: lines("Small segments can cost throughput, so measure that first.", bufferCostCaveat(job))}
	for _, size := range []model.Bytes{32 * model.KiB, 16 * model.KiB, 8 * model.KiB, 4 * model.KiB} {
		if size < job.Buffers.SegmentSize {
			l.add("shrink network buffers to "+units.Size(size), option(flinkconf.KeySegment, units.ExactSize(size)))
		}
	}
	return l
}

func overdraft(job model.Job) *lever {
	l := &lever{name: "overdraft", needsUnaligned: true, caveats: lines("Overdraft buffers take network memory, and add to the data that is persisted.")}
	for _, n := range []int{20, 100} {
		if n > job.Buffers.Overdraft {
			l.add("allow "+units.Plural(n, "overdraft buffer"), option(flinkconf.KeyOverdraft, strconv.Itoa(n)))
		}
	}
	return l
}

func bufferCounts(job model.Job) *lever {
	l := &lever{name: "buffer counts", tier: bufferTier,
		caveats: lines("Fewer buffers ride out bursts less well, and Flink 2 ignores these options.")}
	b := job.Buffers
	var all []change
	lower := func(key string, now, to int, title string) {
		if now > to {
			all = append(all, option(key, strconv.Itoa(to)))
			l.add(title, all[len(all)-1])
		}
	}
	lower(flinkconf.KeyMaxPerChannel, b.MaxPerChannel, 2, "let a channel queue only 2 buffers")
	lower(flinkconf.KeyFloating, b.FloatingPerGate, 2, "give a gate only 2 floating buffers")
	lower(flinkconf.KeyPerChannel, b.PerChannel, 1, "give a channel only 1 exclusive buffer")
	if len(all) > 1 {
		l.add("use fewer network buffers", all...)
	}
	return l
}
