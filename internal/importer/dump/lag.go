package dump

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/model"
)

const (
	// usualLag is the seconds of reading that may wait at a source that keeps up, as after a flush.
	usualLag = 3
	// fewRecords may be pending for good: the marker of a transaction counts as a record in each partition.
	fewRecords = 200
	// leastChange is the share of the records read by which a lag must change to have a trend.
	leastChange = 0.02
)

// GaugeError is the standard error of a change in Kafka's pendingRecords, as a share of the records
// read meanwhile. The connector renews that gauge only with a fetch, so at both readings its age is
// anything up to the time between two fetches.
func GaugeError(readers, fetches float64) float64 {
	return min(1, math.Sqrt(readers/6)/max(0.5, fetches))
}

// TakeSources reads only the metrics of a running job's sources. It is nil for any other job, and if a request fails.
func TakeSources(ctx context.Context, source Source, id string) *Reading {
	r, err := TakeJob(ctx, source, id)
	if err != nil || observed.StateOf(r.Job.State) != observed.Running {
		return nil
	}
	r.Vertices = make([]Vertex, len(r.Job.Vertices))
	each(len(r.Vertices), func(v int) {
		if r.isSource(v) {
			r.takeMetrics(ctx, source, v)
		}
	})
	if len(r.Failed) > 0 {
		return nil
	}
	return r
}

// gauge is what one reading says of a source.
type gauge struct {
	pending, read, fetches float64
	readers                int
}

// gauges has one for each source operator of a vertex that reports pendingRecords, by its name.
func (r *Reading) gauges(vertex string) map[string]gauge {
	all := map[string]gauge{}
	v := slices.IndexFunc(r.Job.Vertices, func(v JobVertex) bool { return v.ID == vertex })
	if v < 0 || v >= len(r.Vertices) {
		return nil
	}
	metrics := r.Vertices[v].Metrics
	for _, m := range metrics {
		if operator, ok := strings.CutSuffix(m.ID, ".pendingRecords"); ok && m.Sum.Known {
			all[operator] = gauge{
				m.Sum.Value, metrics.Find(operator + ".numRecordsOut").Sum.Value,
				metrics.Find(operator + "." + KafkaFetches).Sum.Value, r.Job.Vertices[v].Parallelism,
			}
		}
	}
	return all
}

// LagsSince gives the lag of each source. Either reading may be nil.
func (r *Reading) LagsSince(earlier *Reading) (all []observed.Lag) {
	if r == nil || observed.StateOf(r.Job.State) != observed.Running {
		return nil
	}
	for _, v := range r.Job.Vertices {
		gauges := r.gauges(v.ID)
		for _, operator := range slices.Sorted(maps.Keys(gauges)) {
			now := gauges[operator]
			lag := observed.Lag{Source: v.Name, Records: int64(now.pending), Behind: now.behind(now.read, v.Duration)}
			if earlier != nil {
				// A restart between the readings sets the counters back.
				if before, ok := earlier.gauges(v.ID)[operator]; ok && now.read >= before.read && r.Job.Now > earlier.Job.Now {
					span := r.Job.Now - earlier.Job.Now
					lag.Sampled, lag.Behind, lag.Change = true, now.behind(now.read-before.read, span), now.change(before, span)
				}
			}
			all = append(all, lag)
		}
	}
	return all
}

// behind is for a source that has read so many records in so many milliseconds.
func (g gauge) behind(read float64, span Number) bool {
	return g.pending > fewRecords && g.pending*float64(span)/1000 >= usualLag*read
}

// change is 0 where chance may explain it. That includes a lag that only the later reading has, as in a short stall.
func (g gauge) change(before gauge, span Number) model.Rate {
	read, change, noise := g.read-before.read, g.pending-before.pending, leastChange
	if g.fetches > 0 {
		noise = max(noise, 2*GaugeError(float64(g.readers), g.fetches-before.fetches))
	}
	if math.Abs(change) <= noise*read || !before.behind(read, span) {
		return 0
	}
	return model.Rate(1000 * change / float64(span))
}

// Behind reports whether a source has more records pending than one that keeps up.
func (r *Reading) Behind() bool {
	return slices.ContainsFunc(r.LagsSince(nil), func(lag observed.Lag) bool { return lag.Behind })
}
