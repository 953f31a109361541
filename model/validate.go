package model

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// The limits keep a run's memory bounded and its sums within an int64.
const (
	maxRunTime     = 30 * 24 * time.Hour
	maxDuration    = 365 * 24 * time.Hour
	maxAge         = 10 * maxDuration
	maxVertices    = 1_000
	maxParallelism = 32_768 // Flink's own bound
	maxSubtasks    = 1_000_000
	maxNameLength  = 256
	maxRecordSize  = 2 * GiB // Flink's length prefix is an int32
	maxSize        = 1 << 20 * GiB
	maxKeys        = 10_000_000
	maxKeysInJob   = 30_000_000
	maxZipf        = 100
	maxSelectivity = 1e6
	maxRate        = 1e12
	maxRecords     = 1e15
	maxCapacity    = 1_000_000
	maxSplits      = 100_000
	maxCores       = 100_000
)

// Validate reports all that is wrong with the job, one problem a line: what
// Flink would refuse, and what is past the simulator's limits. [Run] calls it.
func (j Job) Validate() error {
	var v validator
	v.times(j)
	v.cluster(j.Cluster)
	v.checkpointing(j)
	v.buffers(j.Buffers)
	v.debloat(j.Debloat, j.Buffers.SegmentSize)
	v.restart(j.Restart)
	v.operatorOptions(j)
	v.policyOptions(j)
	v.graph(j)
	v.mishaps(j)
	return errors.Join(v.problems...)
}

// fieldError is one problem of a job. The scenario loader finds its two methods
// through an interface, and turns the field into a line of the user's file.
type fieldError struct{ field, problem string }

func (e fieldError) Error() string { return e.field + ": " + e.problem }

// Field is the path from the Job, such as Vertices[1].Inputs[0].From.
func (e fieldError) Field() string { return e.field }

// Problem is the cause and the mend, in words that suit Go and YAML alike.
func (e fieldError) Problem() string { return e.problem }

type validator struct{ problems []error }

// require notes a problem unless ok, which it returns. Conditions on floats are
// written so that NaN fails them.
func (v *validator) require(ok bool, field, format string, args ...any) bool {
	if !ok {
		v.problems = append(v.problems, fieldError{field, fmt.Sprintf(format, args...)})
	}
	return ok
}

func (v *validator) between(field string, n, least, most int) bool {
	return v.require(n >= least && n <= most, field, "%d is out of range; it must be from %d to %d", n, least, most)
}

func (v *validator) atLeast(field string, n, least int) {
	v.require(n >= least, field, "%d is too small; it must be at least %d", n, least)
}

func (v *validator) duration(field string, d, least time.Duration) bool {
	return v.require(d >= 0, field, "%v is negative; it must be 0 or more", d) &&
		v.require(d > 0 || least != time.Nanosecond, field, "must be longer than 0") &&
		v.require(d >= least, field, "%v is too short; it must be at least %v", d, least) &&
		v.require(d <= maxDuration, field, "is past the limit of 365 days")
}

func (v *validator) size(field string, b Bytes) {
	v.require(b >= 0 && b <= maxSize, field, "is out of range; it must be from 0 to the limit of 1024 TiB")
}

func (v *validator) bandwidth(field string, b BytesPerSecond) {
	v.require(b >= 0 && Bytes(b) <= maxSize, field, "is out of range; it must be from 0 to the limit of 1024 TiB/s")
}

func (v *validator) records(field string, n int64) {
	v.require(n >= 0 && n <= maxRecords, field, "%d is out of range; it must be from 0 to the limit of 1e15", n)
}

// period checks the length of something that repeats, where 0 says that it does not.
func (v *validator) period(field string, d time.Duration) {
	if d != 0 {
		v.duration(field, d, time.Millisecond)
	}
}

func indexed(field string, i int) string { return fmt.Sprintf("%s[%d]", field, i) }

func (v *validator) times(j Job) {
	if v.require(j.Duration <= maxRunTime, "Duration", "is past the limit of 30 days of simulated time; shorten it") &&
		v.duration("Duration", j.Duration, time.Nanosecond) && v.duration("Warmup", j.Warmup, 0) {
		v.require(j.Warmup < j.Duration, "Warmup", "%v leaves nothing to measure; it must be shorter than the duration, %v", j.Warmup, j.Duration)
	}
	v.require(j.Start == "" || j.Start == StartRunning || j.Start == StartFresh, "Start", "%q is not a way to start; use running or fresh", j.Start)
	for i, f := range j.Failures {
		v.duration(indexed("Failures", i)+".At", f.At, 0)
	}
	for i, s := range j.Savepoints {
		v.duration(indexed("Savepoints", i)+".At", s.At, 0)
	}
}

func (v *validator) cluster(c Cluster) {
	v.between("Cluster.TaskManagers", c.TaskManagers, 0, maxSubtasks)
	if c.TaskManagers == 0 || c.Slots < 0 {
		v.atLeast("Cluster.Slots", c.Slots, 1)
	}
	v.duration("Cluster.Network.Latency", c.Network.Latency, 0)
	v.bandwidth("Cluster.Network.Bandwidth", c.Network.Bandwidth)
	v.duration("Cluster.Storage.Latency", c.Storage.Latency, 0)
	v.bandwidth("Cluster.Storage.Bandwidth", c.Storage.Bandwidth)
	v.bandwidth("Cluster.Storage.TotalBandwidth", c.Storage.TotalBandwidth)
	v.require(c.Cores == 0 || c.Cores >= 0.01 && c.Cores <= maxCores, "Cluster.Cores", "%v is out of range; it must be from 0.01 to 100,000, or 0 for no bound", c.Cores)
	v.duration("Cluster.BufferCost", c.BufferCost, 0)
	v.duration("Cluster.RPCDelay", c.RPCDelay, 0)
	v.require(slices.Contains([]LoadBalance{"", BalanceNone, BalanceSlots, BalanceMinResources, BalanceTasks}, c.LoadBalance),
		"Cluster.LoadBalance", "%q is not a load-balance mode; use NONE, SLOTS, MIN_RESOURCES or TASKS", c.LoadBalance)
}
