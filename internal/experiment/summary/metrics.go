package summary

import (
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Unit is what a [Metric] is measured in.
type Unit int

// The units.
const (
	Count Unit = iota
	Millis
	Bytes
	PerSecond
	Share // from 0 to 1
)

// Format prints v for people.
func (u Unit) Format(v float64) string {
	switch u {
	case Millis:
		return units.Millis(model.Millis(v))
	case Bytes:
		return units.Size(model.Bytes(math.Round(v)))
	case PerSecond:
		return units.Rate(model.Rate(v))
	case Share:
		return units.Percent(v)
	}
	if v == math.Trunc(v) && v < 1e15 {
		return units.Count(int64(v))
	}
	return units.Number(v)
}

// Metric is one figure of a [Summary], as tables, plots and CSV files take it.
type Metric struct {
	Name string // of its CSV column and JSON field; it never changes
	Unit Unit
	// Of is false when the run has no such figure.
	Of func(Summary) (float64, bool)
}

// The metrics.
var (
	Completed  = Metric{"completed", Count, func(s Summary) (float64, bool) { return float64(s.Completed), true }}
	Failed     = Metric{"failed", Count, func(s Summary) (float64, bool) { return float64(s.Failed), true }}
	Expired    = Metric{"expired", Count, func(s Summary) (float64, bool) { return float64(s.Expired), true }}
	InProgress = Metric{"in_progress", Count, func(s Summary) (float64, bool) { return float64(s.InProgress), true }}
	Sampled    = Metric{"measured", Count, func(s Summary) (float64, bool) { return float64(s.Duration.N), true }}

	DurationP50 = Metric{"duration_p50_ms", Millis, func(s Summary) (float64, bool) { return s.Duration.median() }}
	DurationP90 = Metric{"duration_p90_ms", Millis, func(s Summary) (float64, bool) { return float64(s.Duration.P90), s.Duration.N > 0 }}
	DurationP99 = Metric{"duration_p99_ms", Millis, func(s Summary) (float64, bool) { return float64(s.Duration.P99), s.Duration.N > 0 }}
	DurationMax = Metric{"duration_max_ms", Millis, func(s Summary) (float64, bool) { return s.Duration.most() }}
	Unfinished  = Metric{"unfinished_max_ms", Millis, func(s Summary) (float64, bool) { return float64(s.Unfinished), s.Failed+s.InProgress > 0 }}
	Savepoint   = Metric{"savepoint_max_ms", Millis, func(s Summary) (float64, bool) { return s.Savepoint.most() }}

	StartDelay = Metric{"start_delay_p50_ms", Millis, func(s Summary) (float64, bool) { return s.StartDelay.median() }}
	Alignment  = Metric{"alignment_p50_ms", Millis, func(s Summary) (float64, bool) { return s.Alignment.median() }}
	Sync       = Metric{"sync_p50_ms", Millis, func(s Summary) (float64, bool) { return s.Sync.median() }}
	Async      = Metric{"async_p50_ms", Millis, func(s Summary) (float64, bool) { return s.Async.median() }}

	Size         = Metric{"size_p50_bytes", Bytes, func(s Summary) (float64, bool) { return s.Size.median() }}
	SizeMax      = Metric{"size_max_bytes", Bytes, func(s Summary) (float64, bool) { return s.Size.most() }}
	Checkpointed = Metric{"checkpointed_p50_bytes", Bytes, func(s Summary) (float64, bool) { return s.Checkpointed.median() }}
	Persisted    = Metric{"persisted_p50_bytes", Bytes, func(s Summary) (float64, bool) { return s.Persisted.median() }}

	Throughput    = Metric{"throughput", PerSecond, func(s Summary) (float64, bool) { return float64(s.Throughput), true }}
	Backpressured = Metric{"backpressured", Share, func(s Summary) (float64, bool) { return s.Backpressured, true }}
	LatencyP50    = Metric{"latency_p50_ms", Millis, func(s Summary) (float64, bool) { return float64(s.Latency.P50), s.Latency.Samples > 0 }}
	LatencyP99    = Metric{"latency_p99_ms", Millis, func(s Summary) (float64, bool) { return float64(s.Latency.P99), s.Latency.Samples > 0 }}
	Lag           = Metric{"lag_end_records", Count, Summary.lag}

	Useful   = Metric{"useful_throughput", PerSecond, func(s Summary) (float64, bool) { return float64(s.Useful), true }}
	Lost     = Metric{"lost_records", Count, func(s Summary) (float64, bool) { return float64(s.LostRecords), true }}
	Files    = Metric{"files_p50", Count, func(s Summary) (float64, bool) { return s.Files.median() }}
	Requests = Metric{"requests_per_day", Count, func(s Summary) (float64, bool) { return RequestsPerDay(s.FilesPerSecond), s.Files.N > 0 }}

	RecoveryTime = Metric{"recovery_ms", Millis, Summary.recoveryTime}
	Restarts     = Metric{"restarts", Count, Summary.ownRestarts}
	Replay       = Metric{"replay_ms", Millis, func(s Summary) (float64, bool) { return s.Recovery.Replay.most() }}
	Drain        = Metric{"drain_ms", Millis, func(s Summary) (float64, bool) { return s.Recovery.Drain.most() }}
	Redone       = Metric{"redone_records", Count, func(s Summary) (float64, bool) { return float64(s.Recovery.Redone), s.Recovery.Restarts > 0 }}
	Duplicates   = Metric{"duplicate_records", Count, func(s Summary) (float64, bool) { return float64(s.Recovery.Duplicates), s.Recovery.Restarts > 0 }}
)

// Metrics are all of them, in the order of their CSV columns.
var Metrics = []Metric{
	Completed, Failed, Expired, InProgress, Sampled,
	DurationP50, DurationP90, DurationP99, DurationMax, Unfinished, Savepoint,
	StartDelay, Alignment, Sync, Async,
	Size, SizeMax, Checkpointed, Persisted,
	Throughput, Backpressured, LatencyP50, LatencyP99, Lag,
	Restarts, Replay, Drain, Redone, Duplicates,
	RecoveryTime, Useful, Files, Requests, Lost,
}

func (s Spread[T]) median() (float64, bool) { return float64(s.P50), s.N > 0 }
func (s Spread[T]) most() (float64, bool)   { return float64(s.Max), s.N > 0 }

func (s Summary) lag() (float64, bool) {
	if s.Lag == nil {
		return 0, false
	}
	return float64(*s.Lag), true
}

func (s Summary) recoveryTime() (float64, bool) {
	if s.Recovery.Slowest == nil {
		return 0, false
	}
	return float64(s.Recovery.Slowest.Total), true
}

func (s Summary) ownRestarts() (float64, bool) {
	if s.Recovery.Added {
		return 0, true
	}
	return float64(s.Recovery.Restarts), true
}

// Seeds is one job's summary under each of several seeds.
type Seeds []Summary

// Band gives a metric over the seeds that have it.
func (seeds Seeds) Band(m Metric) Band {
	var values []float64
	for _, s := range seeds {
		if v, ok := m.Of(s); ok {
			values = append(values, v)
		}
	}
	return BandOf(values)
}

// Any reports whether some seed's summary passes test.
func (seeds Seeds) Any(test func(Summary) bool) bool { return slices.ContainsFunc(seeds, test) }

// Restarted is a test for [Seeds.Any]: the run has restarts of its own.
func Restarted(s Summary) bool { return s.Recovery.Restarts > 0 && !s.Recovery.Added }

// FailureAdded is a test for [Seeds.Any]: the recovery is that of an extra run.
func FailureAdded(s Summary) bool { return s.Recovery.Added }

// CutShort is a test for [Seeds.Any]: a recovery did not finish.
func CutShort(s Summary) bool { return s.Recovery.CutShort }
