package hazard

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// These are the rules for what Flink cannot, or does not promise to, restore from an unaligned checkpoint.

const fromASavepoint = "rescale only from a savepoint"

// rescaleFixes are the first patch releases whose TaskStateAssignment has the fix
// for FLINK-38267. Every release from 2.2 on has it.
var rescaleFixes = map[string]int{"1.20": 3, "2.0": 1, "2.1": 1}

// cannotRescale is the hazard of a job that Flink does not rescale from an unaligned
// checkpoint. It is a Doubt where the version's third number would tell.
func (s Setup) cannotRescale() (h Hazard, ok bool) {
	h = Hazard{ID: "rescale-unaligned", Key: flinkconf.KeyUnaligned, Harm: Refused, Bearing: Problem}
	if i := slices.IndexFunc(s.Job.Vertices, inputBy(model.Custom)); i >= 0 {
		h.Seen, h.Harm = s.Job.Vertices[i].Name, Unsafe
		h.Why = units.Quote(h.Seen) + " has a custom partitioner"
		return h, true
	}
	version := s.Config.Version()
	i := slices.IndexFunc(s.Job.Vertices, s.mixesEdges)
	if i < 0 || !version.Before(flinkconf.Version{Major: 2, Minor: 2}) {
		return h, false
	}
	h.Seen, h.Source = s.Job.Vertices[i].Name, "FLINK-38267"
	h.Why = units.Quote(h.Seen) + " mixes kinds of edges"
	if fix, fixed := rescaleFixes[version.String()]; fixed {
		patch, err := strconv.Atoi(strings.TrimPrefix(version.Release(), version.String()+"."))
		if err == nil && patch >= fix {
			return h, false
		}
		if h.Source += ", fixed in " + version.String() + "." + strconv.Itoa(fix); err != nil {
			h.Bearing = Doubt
		}
	}
	return h, true
}

// mixesEdges reports whether a vertex's outputs, or its inputs, have both an edge
// whose in-flight data Flink can deal out again, and one whose data it cannot.
func (s Setup) mixesEdges(v model.Vertex) bool {
	pointwise, allToAll := inputBy(model.Forward, model.Rescale), inputBy(model.Hash, model.Rebalance, model.Shuffle, model.Global)
	var outputs model.Vertex
	for _, to := range s.Job.Vertices {
		for _, in := range to.Inputs {
			if in.From == v.Name {
				outputs.Inputs = append(outputs.Inputs, in)
			}
		}
	}
	return both(pointwise, allToAll)(v) || both(either(pointwise, inputBy(model.Broadcast)), allToAll)(outputs)
}

// rescaler names what rescales the job from its checkpoints, and says whether it is sure to.
func (s Setup) rescaler() (name string, sure bool) {
	c := s.Config
	switch {
	case c.Value(flinkconf.KeyAutoscaler).Bool && (!c.IsSet(flinkconf.KeyAutoscalerScales) || c.Value(flinkconf.KeyAutoscalerScales).Bool):
		return "the autoscaler", true
	case c.Value(flinkconf.KeySchedulerMode).Text != "":
		return "reactive mode", true
	case c.AdaptiveScheduler():
		return "the adaptive scheduler", false
	}
	return "", false
}

func rescalesItself(s Setup) []Hazard {
	if !s.unaligned() {
		return nil
	}
	h, ok := s.cannotRescale()
	rescaler, sure := s.rescaler()
	switch {
	case !ok, rescaler == "" && h.Harm == Unsafe: // the table has a row for a custom partitioner
		return nil
	case rescaler == "":
		h.Bearing, h.Quiet, h.claim = Caveat, true, fromASavepoint
		return []Hazard{h}
	case !sure:
		h.Bearing = Doubt
	}
	// The job starts, and fails only at its first rescale.
	h.Harm, h.claim, h.Mend = Unsafe, rescaler+" cannot rescale this job from unaligned checkpoints", keepAligned
	return []Hazard{h}
}

var noBaseForUpgrades = Hazard{
	ID: "upgrade-unaligned", Key: flinkconf.KeyUnaligned, Harm: Unsafe, Bearing: Caveat, Quiet: true,
	claim: "upgrade the graph or Flink's minor version only from a savepoint, not by upgradeMode: last-state",
}

func upgradesFromUnaligned(s Setup) []Hazard {
	if !s.unaligned() || s.Config.Deployment().UpgradeMode != flinkconf.UpgradeLastState {
		return nil
	}
	h := noBaseForUpgrades
	h.claim = "with unaligned checkpoints, " + h.claim
	return []Hazard{h}
}

// fromUnaligned is for a change to a job that is or becomes unaligned.
func fromUnaligned(before, after Setup) (found []Hazard) {
	mode := after.Config.Deployment().UpgradeMode
	if !before.unaligned() && !after.unaligned() {
		return nil
	}
	if name := firstRescaled(before, after); name != "" && mode != flinkconf.UpgradeSavepoint {
		if h, ok := after.cannotRescale(); ok {
			// It does no harm from a savepoint, and only the operator's mode says which is used.
			if mode != flinkconf.UpgradeLastState || !before.unaligned() {
				h.Bearing = Doubt
			}
			h.Key, h.Harm, h.Mend = parallelismPath(name), Unsafe, fromASavepoint
			h.claim = "Flink cannot rescale this job from an unaligned checkpoint"
			found = append(found, h)
		}
	}
	upgraded := before.Config.Version().String() != after.Config.Version().String()
	switch h := noBaseForUpgrades; {
	case !before.unaligned():
		found = append(found, h)
	case mode != flinkconf.UpgradeSavepoint && (upgraded || regraphed(before.Job, after.Job)):
		h.claim, h.Why, h.Quiet = "deploy this from a savepoint", "Flink does not support restoring an unaligned checkpoint into another graph or minor version", false
		if mode == flinkconf.UpgradeLastState && (!upgraded || !before.versionAssumed()) {
			h.Bearing, h.Mend = Doubt, "set upgradeMode to savepoint"
		}
		found = append(found, h)
	}
	return found
}

// versionAssumed reports whether the version may only be the one of a scenario that names none.
func (s Setup) versionAssumed() bool { return s.Config.Version() == flinkconf.V2 }

func regraphed(before, after model.Job) bool {
	sameEdges := func(a, b model.Vertex) bool {
		return slices.EqualFunc(a.Inputs, b.Inputs, func(x, y model.Input) bool { return x.Partition == y.Partition })
	}
	return !slices.EqualFunc(before.Vertices, after.Vertices, sameEdges)
}
