package loader

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// These are the rules that the table in fields.go names: defaults that depend on
// another field, and values that need more than a parser. What a value may be
// is not decided here, but in [model.Job.Validate].

func setDefaultWarmup(d *decoder, _ place, length time.Duration) {
	d.job.Warmup = model.NewJob(length).Warmup
}

// emitOnlyFromTimers gives a vertex with a window its default selectivity.
func emitOnlyFromTimers(d *decoder, p place, w *model.Window) {
	if !w.Silent && p.parent.node.Get("selectivity") == nil {
		d.vertex.Selectivity = 0
	}
}

// refuseZero is for a value of which the model would take 0 to mean "not set".
func refuseZero[T ~int | ~int64](d *decoder, p place, n T) {
	if n == 0 {
		d.fail(p, "must be more than 0; for the default, leave it out")
	}
}

func refuseEmptyCluster(d *decoder, p place, taskManagers int) {
	if taskManagers == 0 {
		d.fail(p, "must be at least 1")
	}
}

// refuseZeroPeriod refuses a period of 0, which the model would take to mean "once".
func refuseZeroPeriod(d *decoder, p place, every time.Duration) {
	if every == 0 {
		d.fail(p, "must be longer than the stall; for a single stall, remove it")
	}
}

// warnIfAfterTheEnd warns about the whole item that the time belongs to.
func warnIfAfterTheEnd(d *decoder, p place, at time.Duration) {
	if at >= d.job.Duration {
		d.problems.Warnf(p.parent.pos, "%s: comes after the duration of %s, so only a run that goes on for longer, as that of a verdict may, reaches it", p.parent.path, units.Duration(d.job.Duration))
	}
}

func warnOfUnusedNetwork(d *decoder, p place, _ model.Network) {
	if d.job.Cluster.TaskManagers == 1 && len(p.node.Entries) > 0 {
		d.problems.Warnf(p.pos, "cluster.network has no effect with one TaskManager, where every channel is local; set cluster.taskmanagers")
	}
}

func warnOfUnusedOrder(d *decoder, p place, async *model.Async) {
	if async.Capacity == 0 && p.node.Get("ordered") != nil {
		d.problems.Warnf(p.pos, "%s.ordered has no effect on a SQL lookup; set its capacity too, or table.exec.async-lookup.output-mode", p.path)
	}
}

func warnOfFreeBatch(d *decoder, p place, _ *model.Batch) {
	if p.node.Get("latency") == nil && p.node.Get("cost") == nil {
		d.problems.Warnf(p.pos, "%s takes no time to send; give it a latency or a cost", p.path)
	}
}

func decodeVertices(d *decoder, p place, vertices *[]model.Vertex) {
	if n := len(p.node.Items); n > maxItems {
		// The model allows far fewer vertices than a list may have items. Let it name its own limit.
		*vertices = make([]model.Vertex, n)
		return
	}
	decodeInto(d, p, vertexList, vertices)
}

func decodeVertex(d *decoder, p place, v *model.Vertex) {
	*v, d.vertex = model.NewVertex(p.node.Get("name").String(), d.config.Parallelism()), v
	if p.node.Get("parallelism") == nil {
		d.takeDefaultParallelism(p)
	}
	decodeInto(d, p, vertexForm, v)

	// Without this warning, a what-if on the vertex's cost would seem to show that the cost does not matter.
	usesVertexCost := func(in model.Input) bool { return in.Cost == nil }
	if cost := d.child(&p, "cost", "Cost"); cost.node != nil && len(v.Inputs) > 0 && !slices.ContainsFunc(v.Inputs, usesVertexCost) {
		d.problems.Warnf(cost.pos, "%s has no effect, since each input has its own; set %s.inputs.*.cost", cost.path, p.path)
	}
}

// takeDefaultParallelism treats an override of parallelism.default as one of the vertex's own parallelism.
func (d *decoder) takeDefaultParallelism(vertex place) {
	d.config.RequireParallelism(d.problems)
	if v, written := d.vertex, d.writtenParallelism; written > 0 && written != v.Parallelism {
		d.replacedParallelisms[v.Name] = append(d.replacedParallelisms[v.Name], written)
		d.keepKeyGroups(d.child(&vertex, "parallelism", "Parallelism"))
	}
}

// decodeParallelism leaves 0 after an error. The length of a list is then not
// compared with a parallelism that the user did not mean.
func decodeParallelism(d *decoder, p place, parallelism *int) {
	*parallelism = 0
	decodeInto(d, p, count, parallelism)
	// An import states every parallelism, also one that the job takes from the default.
	switch was, name := *parallelism, d.vertex.Name; {
	case was < 1 || p.node.Pos.Line == 0: // a flag wins over every file
	case was == d.redeployed:
		d.config.RequireParallelism(d.problems)
		*parallelism, d.replacedParallelisms[name] = d.config.Parallelism(), append(d.replacedParallelisms[name], was)
	default:
		d.config.NoteOwnParallelism(name, was)
	}
	d.keepKeyGroups(p)
}

func decodeInput(d *decoder, p place, in *model.Input) {
	in.Partition = model.Hash // so that an error in the partition does not cause one in the weights
	if p.node.Is(yamlfile.Scalar) {
		d.fail(p, "an input is a mapping; write {from: %s, partition: hash}", units.Quote(p.node.Text))
		return
	}
	written := p.node.Get("partition").String()
	if meant, known := partitionsOfTheAPI[separators.Replace(strings.ToLower(written))]; known {
		d.fail(d.child(&p, "partition", "Partition"), "%s is not a known partitioner; did you mean `%s`?", units.Quote(written), meant)
		p.node = p.node.With("partition", &yamlfile.Node{Kind: yamlfile.Scalar, Pos: p.pos, Text: string(meant)})
	}
	decodeInto(d, p, inputForm, in)
}

// partitionsOfTheAPI are the partitioners by the DataStream API's and other usual names.
var partitionsOfTheAPI = map[string]model.Partition{
	"keyby": model.Hash, "keyed": model.Hash, "key": model.Hash, "groupby": model.Hash, "keygroup": model.Hash,
	"partitioncustom": model.Custom, "roundrobin": model.Rebalance, "random": model.Shuffle,
	"onetoone": model.Forward, "chain": model.Forward, "chained": model.Forward, "windowall": model.Global,
}

var separators = strings.NewReplacer("-", "", "_", "", " ", "", "(", "", ")", "")

// decodeRate reads "unlimited", one steady rate, or a list of phases.
func decodeRate(d *decoder, p place, phases *[]model.Phase) {
	switch {
	case isUnlimited(p.node.Text):
	case len(p.node.Items) > 0:
		decodeInto(d, p, phaseList, phases)
	default:
		steady := model.Phase{Rate: 1} // so that an error in the rate does not cause one in the backlog
		decodeInto(d, p, rate, &steady.Rate)
		*phases = []model.Phase{steady}
	}
}

// decodeBacklog reads a number of records, or a duration, which stands for the
// records that arrive in that time at the first phase's rate.
func decodeBacklog(d *decoder, p place, backlog *int64) {
	written := strings.TrimSpace(p.node.Text)
	behind, durationErr := units.ParseDuration(written)
	_, countErr := units.ParseCount(written)
	isDuration, isCount := durationErr == nil, countErr == nil
	hasTimeUnit := strings.ContainsAny(strings.ToLower(written), "smhd")
	switch phases := d.vertex.Rate; {
	case !isDuration && !isCount && hasTimeUnit:
		d.fail(p, "%v", durationErr)
	case !isDuration || isCount && behind == 0:
		decodeInto(d, p, records, backlog)
	case isCount && strings.HasSuffix(written, "M"):
		d.fail(p, "%s is ambiguous: it may be minutes or millions; write 1min, or 1e6", units.Quote(written))
	case behind == 0:
	case len(phases) == 0:
		*backlog = 1 // any backlog will do: the model says that it needs a rate
	case phases[0].Rate == 0:
		d.fail(p, "a duration holds no records while the rate is 0; give a number of records")
	default:
		*backlog = int64(min(math.Round(float64(phases[0].Rate)*behind.Seconds()), 1<<62))
	}
}

// decodeSplits reads a list of splits, or the number of equal ones.
func decodeSplits(d *decoder, p place, splits *[]model.Split) {
	if !p.node.Is(yamlfile.Scalar) {
		decodeInto(d, p, splitList, splits)
		return
	}
	var n int
	switch {
	case !read(d, p, parseInt, &n):
	case n < 1 || n > maxItems:
		d.fail(p, "%d is out of range; it must be from 1 to the limit of 32,768", n)
	case d.budget.spend(n / copiesPerValue):
		*splits = slices.Repeat([]model.Split{{Share: 1}}, n)
	}
}

func decodeSplit(d *decoder, p place, split *model.Split) {
	split.Share = 1
	decodeInto(d, p, splitForm, split)
}

// overrideRule is called when an override gives a field a new value, or unsets
// it with nil. The mapping still holds the old value. The rule returns the
// mapping with the other changes that the override brings.
type overrideRule func(d *draft, mapping, value *yamlfile.Node) *yamlfile.Node

// drop is the rule of a field that takes the place of another.
func drop(key string) overrideRule {
	return func(_ *draft, mapping, value *yamlfile.Node) *yamlfile.Node {
		if value == nil {
			return mapping
		}
		return mapping.With(key, nil)
	}
}

// dropUnusableSkew drops the keys and the weights if the new partitioner cannot have them.
func dropUnusableSkew(_ *draft, input, partition *yamlfile.Node) *yamlfile.Node {
	name, _ := matchWord(partition.String(), string(model.Hash), string(model.Custom))
	switch {
	case partition == nil || name == string(model.Hash):
		return input
	case name == string(model.Custom):
		return input.With("keys", nil)
	}
	return input.With("weights", nil).With("keys", nil)
}
