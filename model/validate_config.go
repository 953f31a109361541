package model

import (
	"maps"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/suggest"
)

// Flink bounds these by its network memory, which the model does not have.
const (
	maxBuffersPerChannel = 1_000
	maxBuffersPerGate    = 100_000
)

func (v *validator) checkpointing(j Job) {
	const shortest = 10 * time.Millisecond // Flink's own bound
	c := j.Checkpointing
	if c.Interval != 0 {
		v.duration("Checkpointing.Interval", c.Interval, shortest)
	}
	v.require(c.Mode == ExactlyOnce || c.Mode == AtLeastOnce, "Checkpointing.Mode", "%q is not a mode; use %s or %s", c.Mode, ExactlyOnce, AtLeastOnce)
	v.duration("Checkpointing.Timeout", c.Timeout, shortest)
	v.duration("Checkpointing.MinPause", c.MinPause, 0)
	v.duration("Checkpointing.AlignedTimeout", c.AlignedTimeout, 0)
	v.atLeast("Checkpointing.MaxConcurrent", c.MaxConcurrent, 1)
	v.atLeast("Checkpointing.TolerableFailures", c.TolerableFailures, 0)
	v.atLeast("Checkpointing.SubtasksPerFile", c.SubtasksPerFile, 1)
	v.require(c.InlineThreshold >= 0 && c.InlineThreshold <= MiB, "Checkpointing.InlineThreshold", "is out of range; Flink takes 0 to 1mb")
	v.size("Checkpointing.StreamLimit", c.StreamLimit)
	v.require(c.SinkEdges == SinkEdgesInside || c.SinkEdges == SinkEdgesUpstream || c.SinkEdges == SinkEdgesNone,
		"Checkpointing.SinkEdges", "%q is no rule for a sink's edges; use upstream or none, or leave it empty", c.SinkEdges)

	switch p := j.Policy; {
	case p.Name != "" || p.New != nil:
		v.require(p.Name != "", "Policy.Name", "is empty; results and scenarios need the policy's name")
		v.require(p.New != nil, "Policy.New", "is nil; policy %q needs a function that makes it", p.Name)
		v.require(!p.Persists || c.MaxConcurrent <= 1, "Checkpointing.MaxConcurrent",
			"%d concurrent checkpoints do not go with policy %q, which persists in-flight data as unaligned checkpoints do; set it to 1", c.MaxConcurrent, p.Name)
	case c.Unaligned && c.Mode == ExactlyOnce:
		v.require(c.MaxConcurrent <= 1, "Checkpointing.MaxConcurrent",
			"Flink refuses %d concurrent checkpoints with unaligned checkpoints on; set it to 1, or turn unaligned checkpoints off", c.MaxConcurrent)
	}
}

func (v *validator) policyOptions(j Job) {
	policy := j.policy()
	var names []string
	for _, o := range policy.Options {
		names = append(names, o.Key())
	}
	for _, name := range slices.Sorted(maps.Keys(j.PolicyOptions)) {
		at, i := "PolicyOptions."+name, slices.Index(names, name)
		switch {
		case len(names) == 0:
			v.require(false, at, "policy %q has no options; remove this one, or name the policy that has it", policy.Name)
		case i < 0:
			v.require(false, at, "policy %q has no option %.300q; %s", policy.Name, name, suggest.Hint(name, names))
		default:
			err := policy.Options[i].Check(j.PolicyOptions[name])
			v.require(err == nil, at, "%v", err)
		}
	}
}

func validSegment(size Bytes) bool {
	return size >= 4*KiB && size <= GiB && bits.OnesCount64(uint64(size)) == 1
}

func (v *validator) buffers(b Buffers) {
	v.require(validSegment(b.SegmentSize), "Buffers.SegmentSize", "%d bytes is no segment size; Flink takes a power of two from 4kb to 1gb, such as 16kb or 32kb", b.SegmentSize)
	v.between("Buffers.PerChannel", b.PerChannel, 0, maxBuffersPerChannel)
	v.between("Buffers.FloatingPerGate", b.FloatingPerGate, 1, maxBuffersPerGate)
	v.between("Buffers.MaxPerChannel", b.MaxPerChannel, 1, math.MaxInt32)
	v.between("Buffers.Overdraft", b.Overdraft, 0, maxBuffersPerGate)
	v.between("Buffers.RequiredPerGate", b.RequiredPerGate, 0, math.MaxInt32)
	if b.Adaptive {
		v.atLeast("Buffers.Traverse", b.Traverse, 2)
	}
	if b.Timeout != 0 {
		v.duration("Buffers.Timeout", b.Timeout, time.Microsecond)
	}
}

func (v *validator) debloat(d Debloat, segment Bytes) {
	if d == (Debloat{}) {
		return
	}
	v.duration("Debloat.Target", d.Target, time.Millisecond)
	v.between("Debloat.Samples", d.Samples, 1, math.MaxInt32)
	if d.Enabled {
		v.duration("Debloat.Period", d.Period, time.Millisecond)
		v.between("Debloat.ThresholdPercent", d.ThresholdPercent, 0, math.MaxInt32)
	}
	if validSegment(segment) && v.require(d.MinSize >= 1 && d.MinSize <= segment, "Debloat.MinSize",
		"%d bytes is out of range; it must be from 1 to the segment size, %d", d.MinSize, segment) {
		v.require(d.StartingSize >= d.MinSize && d.StartingSize <= segment, "Debloat.StartingSize",
			"%d bytes is out of range; it must be from the least segment size, %d, to the segment size, %d", d.StartingSize, d.MinSize, segment)
	}
}

func (v *validator) restart(r RestartStrategy) {
	switch r.Type {
	case RestartNone:
	case RestartFixedDelay:
		v.atLeast("Restart.FixedDelay.Attempts", r.FixedDelay.Attempts, 0)
		v.duration("Restart.FixedDelay.Delay", r.FixedDelay.Delay, 0)
	case RestartFailureRate:
		v.atLeast("Restart.FailureRate.MaxFailures", r.FailureRate.MaxFailures, 1)
		v.duration("Restart.FailureRate.Interval", r.FailureRate.Interval, time.Millisecond)
		v.duration("Restart.FailureRate.Delay", r.FailureRate.Delay, 0)
	case RestartDefault, RestartExponentialDelay:
		v.exponentialDelay(r.ExponentialDelay)
	default:
		v.require(false, "Restart.Type", "%q is not a restart strategy; use none, fixed-delay, failure-rate or exponential-delay", r.Type)
	}
}

func (v *validator) exponentialDelay(e ExponentialDelay) {
	const at = "Restart.ExponentialDelay."
	initialOK := v.duration(at+"Initial", e.Initial, time.Millisecond)
	if v.duration(at+"Max", e.Max, time.Millisecond) && initialOK {
		v.require(e.Initial <= e.Max, at+"Initial", "%v is longer than the longest backoff, %v; lower the one or raise the other", e.Initial, e.Max)
	}
	v.require(e.Multiplier >= 1 && e.Multiplier <= math.MaxFloat64, at+"Multiplier", "%v is out of range; it must be finite and at least 1", e.Multiplier)
	v.require(e.Jitter >= 0 && e.Jitter <= 1, at+"Jitter", "%v is out of range; it must be from 0 to 1", e.Jitter)
	v.duration(at+"ResetAfter", e.ResetAfter, time.Millisecond)
	v.atLeast(at+"Attempts", e.Attempts, 1)
}
