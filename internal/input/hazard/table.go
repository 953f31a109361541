package hazard

import (
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// A row holds when the job has its setting, and some vertex shows its sign.
type row struct {
	id       string
	sign     sign
	versions func(flinkconf.Version) bool // those that have the hazard; nil is all
	setting  setting
	harm     Harm
	bearing  Bearing
	why      string
	mend     string
	source   string
	// needs is an option that turns a refusal into a risk, and ifSet the mend once it is true.
	needs, ifSet string
}

const keepAligned = "keep checkpoints aligned"

var table = []row{
	{
		id: "iceberg-unaligned", setting: unaligned, harm: LosesData, bearing: Problem,
		sign:   either(operator(`iceberg ?(\w+ )?(stream ?writer|files? ?committ?er)`), except(sinkOf("iceberg"), sinkV2)),
		why:    "a restore can drop written files",
		mend:   keepAligned,
		source: "apache/iceberg issue 15846",
	},
	{
		id: "hudi-unaligned", setting: unaligned, harm: LosesData, bearing: Problem,
		sign:   either(operator(`(stream|bucket|hoodie append) ?write\b|bucket assigner:`), sinkOf("hudi|hoodie")),
		why:    "after a restore, a new file can hide an old one",
		mend:   keepAligned,
		source: "apache/hudi issue 19763",
	},
	{
		id: "paimon-unaligned", sign: paimon, setting: unaligned, harm: Refused, bearing: Problem,
		why:    "Paimon's sink does not start",
		mend:   keepAligned,
		source: "apache/paimon issue 3895",
	},
	{
		id: "paimon-at-least-once", sign: paimon, setting: atLeastOnce, harm: Refused, bearing: Problem,
		why:    "Paimon's sink does not start",
		mend:   "use EXACTLY_ONCE",
		source: "apache/paimon pull request 352",
	},
	{
		id: "statefun-unaligned", sign: operator(`feedback union\b`), setting: unaligned, harm: Refused, bearing: Problem,
		why:  "Stateful Functions does not start",
		mend: keepAligned,
	},
	{
		id: "custom-partitioner", sign: inputBy(model.Custom), setting: unaligned, harm: Refused, bearing: Problem, needs: flinkconf.KeyForced,
		why:   "it has a custom partitioner",
		mend:  "set " + flinkconf.KeyForced + ", and " + fromASavepoint,
		ifSet: fromASavepoint,
	},
	{
		id: "committer-unaligned", setting: unaligned, harm: Unsafe, bearing: Problem,
		versions: func(v flinkconf.Version) bool { return v.SinkEdges() == model.SinkEdgesNone },
		sign:     both(either(committerHead, inSink), inputBy(model.Hash, model.Rebalance, model.Shuffle, model.Global)),
		why:      "a commit can be missed",
		mend:     "keep them aligned, or upgrade to Flink 1.19.2 or 1.20.1",
		source:   "FLINK-36287",
	},
	{
		id: "uninterruptible-timers", setting: interruptibleTimers, harm: Fails, bearing: Doubt,
		versions: func(v flinkconf.Version) bool { return v.Major == 1 },
		sign:     both(interruptible, operator(`groupwindow(table)?aggregate`)),
		why:      "that operator allows it only from Flink 2.0",
		mend:     "set its window's interruptible to false",
	},
	{
		id: "uninterruptible-timers", setting: interruptibleTimers, harm: Fails, bearing: Doubt,
		versions: func(v flinkconf.Version) bool { return v.Before(flinkconf.Version{Major: 2, Minor: 3}) },
		sign:     both(interruptible, operator(`interval ?join|temporal ?(join|sort)`)),
		why:      "that operator allows it only from Flink 2.3",
		mend:     "set its window's interruptible to false",
	},
	{
		// No release up to 1.20.5, 2.2.1 and 2.3.0 has the fix.
		id: "interruptible-timers", sign: interruptible, setting: interruptibleTimers, harm: Unsafe, bearing: Caveat,
		why:    "the last windows can be lost if the input ends, or at a stop with --drain",
		source: "FLINK-39481",
	},
}

func tableRows(s Setup) (found []Hazard) {
	for _, r := range table {
		if r.versions != nil && !r.versions(s.Config.Version()) || !r.setting.holds(s) {
			continue
		}
		i := slices.IndexFunc(s.Job.Vertices, r.sign)
		if i < 0 {
			continue
		}
		h := Hazard{
			ID: r.id, Key: r.setting.key, Seen: r.sign.nameIn(s.Job.Vertices[i]), Harm: r.harm, Bearing: r.bearing,
			Why: r.why, Mend: r.mend, Source: r.source, Needs: r.needs,
		}
		if r.needs != "" && s.Config.Value(r.needs).Bool {
			h.Harm, h.Bearing, h.Unwise, h.Mend, h.Needs = Unsafe, Caveat, true, r.ifSet, ""
		}
		h.claim = fmt.Sprintf("%s %s with %s", r.setting.words, h.Harm, units.Quote(h.Seen))
		found = append(found, h)
	}
	return found
}

// A setting is an option's value that some rows are about.
type setting struct {
	key, words string
	holds      func(Setup) bool
}

var (
	unaligned = setting{flinkconf.KeyUnaligned, "the use of unaligned checkpoints", Setup.unaligned}

	atLeastOnce = setting{flinkconf.KeyMode, "at-least-once mode", func(s Setup) bool {
		if policy := s.Job.Policy; policy.New != nil {
			return s.checkpoints() && policy.AtLeastOnce
		}
		return s.checkpoints() && s.Job.Checkpointing.Mode == model.AtLeastOnce
	}}

	interruptibleTimers = setting{flinkconf.KeyInterruptible, "interrupting timers", func(s Setup) bool {
		return s.unaligned() && s.Job.Checkpointing.InterruptibleTimers
	}}
)
