package flinkconf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/model"
)

// Gap is a setting that the simulation lacks, and that can decide whether the job is well.
type Gap struct {
	Key    string      // as it is written
	Pos    problem.Pos // zero if the setting has no place of its own
	Reason string
}

// String is a whole clause, with no full stop.
func (g Gap) String() string {
	if g.Pos.Line == 0 {
		return g.Key + " is not simulated: " + g.Reason
	}
	return fmt.Sprintf("%s (%s) is not simulated: %s", g.Key, g.Pos, g.Reason)
}

const alignmentGap = "watermark alignment pauses the sources that are ahead"

// gap is an option that makes a Gap.
type gap struct {
	key    string
	is     func(Value) bool
	bears  func(Value, model.Job) bool // nil if it bears on every job
	reason string
}

// Most options that are not modelled are not here: they change what the scenario
// states anyway, such as a size or a speed.
var gaps = []gap{
	{keyChangelog, isOn, nil, "with the changelog, a checkpoint uploads the latest changes in place of the state"},
	{keyRuntimeMode, holds("batch"), nil, "a job in BATCH mode takes no checkpoints"},
	{keyChaining, isOff, mayChain, "without chaining, a barrier queues in front of every operator"},
	{keyOverrides, holds(":"), nil, "it names vertices by their IDs, so give each vertex that parallelism in the scenario, and unset it"},
	{keyAlignedSplits, isOn, nil, alignmentGap},
	{keyAsyncState, isOn, nil, "a checkpoint first waits for the asynchronous state requests"},
	{KeyBackend, holds("forst"), nil, "ForSt keeps the state in remote files, which a checkpoint shares"},
	{KeyBacklogInterval, isAny, startsBehind, "a source that reports its backlog is checkpointed at that interval"},
	{keyLookupTimeout, isAny, looksUpLonger, "a lookup that takes so long fails the job"},
	{KeyApproximate, isOn, fails, "it restarts only some subtasks, and loses records"},
}

// Unmodelled lists the gaps that bear on job, which began as c.NewJob. While there
// is one, a run that looks well does not show that the job is.
func (c *Config) Unmodelled(job model.Job) []Gap {
	var found []Gap
	add := func(s Setting, reason string) { found = append(found, Gap{s.Key, s.Pos, reason}) }
	const variable = "its value is known only when the file is run; give it with --set"

	if !c.version.Supported() {
		add(Setting{Key: "Flink " + c.version.String()}, fmt.Sprintf("the versions that are go from %s to %s", Oldest, Newest))
	}
	for _, o := range modelled {
		if s, set := c.settings[o]; set && c.assumed && !o.ReadBy(c.version) {
			add(s, fmt.Sprintf("Flink %s lacks it, but that version is only assumed; set flink-version", c.version))
		}
	}
	for _, s := range slices.Concat(c.unknown, c.doubts) {
		add(s, variable)
	}
	for _, g := range gaps {
		switch s, v := c.settings[byKey[g.key]], c.Value(g.key); {
		case !c.IsSet(g.key) || s.unknown && byKey[g.key].Modelled():
		case s.unknown && g.bears == nil:
			add(s, variable)
		case v.Kind == Text && s.Value.Kind != yamlfile.Scalar && g.is(Value{Text: s.Value.OneLine()}),
			v.Kind != None && g.is(v) && (g.bears == nil || g.bears(v, job)):
			add(s, g.reason)
		}
	}
	if c.assumesRocksDB() && c.deployment.Covers == CoversCluster && !slices.ContainsFunc(job.Vertices, inRocksDB) &&
		slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool { return v.State.Changed != nil }) {
		add(Setting{Key: "the default state backend", Pos: c.Pos(KeyIncremental)}, "it has no incremental checkpoints, so the job's code must pick RocksDB; set "+c.Key(KeyBackend))
	}
	found = append(found, c.parallelismGap(job)...)
	for _, f := range c.files {
		found = append(found, c.gapsOf(f)...)
	}
	return found
}

// gapsOf lists what a config file says that did not reach c, unless a flag gives that option.
func (c *Config) gapsOf(f File) (found []Gap) {
	// A file with only the wrong name may get the right one when it is deployed.
	if why := f.whyIgnored(c.version); why != "" && (f.nested || !f.needs119) {
		found = append(found, Gap{Key: "what Flink makes of " + f.Name, Reason: why})
	}
	for _, g := range f.unread {
		if o := optionNamed(g.Key); o == nil || !c.IsSet(o.Key) || c.settings[o].Pos.Line > 0 {
			found = append(found, g)
		}
	}
	// A file that means to set an option takes the place of the scenario's value, even if Flink ignores the key.
	for _, s := range f.Settings {
		o, known := byKey[s.Key]
		if !known {
			o, _ = Nearest(s.Key)
		}
		own, set := c.settings[o]
		fromScenario := set && own.readBy == Version{} && own.Pos.Line > 0 && !own.fallback
		if fromScenario && o.Modelled() && (!known || o.tooNew(s.Key, c.version)) && c.values[o] != o.Default(c.version) {
			found = append(found, Gap{s.Key, s.Pos, fmt.Sprintf("Flink %s ignores that key, so %s is only the scenario's value; write %s", c.version, c.values[o], o.KeyIn(c.version))})
		}
	}
	return found
}

// assumesRocksDB reports whether only a deployed file turns incremental checkpoints on, and names no backend.
func (c *Config) assumesRocksDB() bool {
	o := byKey[KeyIncremental]
	_, setBefore := c.beaten[o]
	return c.values[o].Bool && c.settings[o].readBy != Version{} && !setBefore && !c.IsSet(KeyBackend) && c.deployment.Covers != CoversJob
}

func isOn(v Value) bool  { return v.Bool }
func isOff(v Value) bool { return !v.Bool }
func isAny(Value) bool   { return true }

func holds(part string) func(Value) bool {
	return func(v Value) bool { return strings.Contains(strings.ToLower(v.Text), part) }
}

// mayChain is false for a job whose labels show that each vertex is one operator already.
func mayChain(_ Value, job model.Job) bool {
	return slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool { return v.Label == "" || strings.Contains(v.Label, " -> ") })
}

func startsBehind(interval Value, job model.Job) bool {
	return interval.N != job.Checkpointing.Interval.Milliseconds() && slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool { return v.Backlog > 0 })
}

// looksUpLonger goes by half the timeout, since a latency is a mean.
func looksUpLonger(timeout Value, job model.Job) bool {
	return slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool {
		return v.Async != nil && v.Async.Capacity == 0 && v.Async.Latency.Milliseconds() >= timeout.N/2
	})
}

func fails(_ Value, job model.Job) bool {
	return len(job.Failures) > 0 || job.MeanTimeBetweenFailures > 0
}
