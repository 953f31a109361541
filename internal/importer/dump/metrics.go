package dump

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// The metrics that the import reads, beside an operator's.
const (
	CPUTime = "Status.JVM.CPU.Time" // of a TaskManager's process, in nanoseconds
	CPULoad = "Status.JVM.CPU.Load" // its share of all cores, just now

	// OutPoolUsage is a task's output buffers in use, over those that its pool may have.
	OutPoolUsage = "Shuffle.Netty.Output.Buffers.outPoolUsage"

	// These two follow the name of an operator of Kafka's connector. The second is 0 without transactions.
	KafkaFetches      = "KafkaSourceReader.KafkaConsumer.fetch-total"
	KafkaTransactions = "KafkaProducer.txn-begin-time-ns-total"

	summedMetrics = "/subtasks/metrics"
)

// wanted matches a task's metrics, and then those of one of its operators.
var wanted = regexp.MustCompile(`^(?:accumulate(?:Busy|Idle|BackPressured)TimeMs|hardBackPressuredTimeMsPerSecond|numFiredTimers|` +
	`mailboxLatencyMs_(?:mean|median|p75|p90|max)|pendingRecords|` + regexp.QuoteMeta(OutPoolUsage) + `|` +
	`[^.]+\.(?:numRecords(?:In|Out)|pendingRecords|current(?:In|Out)putWatermark|bundleSize|` + KafkaFetches + `|` + KafkaTransactions + `))$`)

// KafkaOffset matches a partition's metric, with its operator, its topic and its number.
var KafkaOffset = regexp.MustCompile(`^([^.]+)\.KafkaSourceReader\.topic\.([^.]+)\.partition\.(\d{1,6})\.currentOffset$`)

// splitWatermark matches that of a partition.
var splitWatermark = regexp.MustCompile(`^[^.]+\.split\.[^.]+-\d+\.watermark\.currentWatermark$`)

const (
	// maxQuery keeps a request's first line under the 4,096 bytes that Flink takes.
	maxQuery = 3_000
	// maxMetricRequests is for one list of metrics. The rest of a longer list is not read.
	maxMetricRequests = 16
	// maxSourceWidth is the widest source whose subtasks' lags are read one by one.
	maxSourceWidth = 256
	// maxPartitions is the most whose offsets are read. More are only counted.
	maxPartitions = 128
	// maxTaskManagers is how many have their processor time read.
	maxTaskManagers = 16
)

// Metrics are sorted by ID.
type Metrics []Metric

// Find returns a metric, whose figures are all unknown if there is none.
func (m Metrics) Find(id string) Metric {
	if i, found := slices.BinarySearchFunc(m, id, func(m Metric, id string) int { return strings.Compare(m.ID, id) }); found {
		return m[i]
	}
	return Metric{}
}

// takeMetrics asks only for metrics that Flink lists: if one that a request names
// is missing, it answers with none.
func (r *Reading) takeMetrics(ctx context.Context, source Source, v int) {
	path := r.vertexPath(v, summedMetrics)
	listed := try[Metrics](ctx, r, source, path)
	if listed == nil {
		return
	}
	named := func(pattern *regexp.Regexp) (ids []string) {
		for _, m := range *listed {
			if pattern.MatchString(m.ID) {
				ids = append(ids, m.ID)
			}
		}
		return ids
	}
	values, partitions := r.takeValues(ctx, source, path, named(wanted)), named(KafkaOffset)
	if len(partitions) > 0 && len(partitions) <= maxPartitions {
		values = append(values, r.takeValues(ctx, source, path, slices.Concat(partitions, named(splitWatermark)))...)
	}
	for _, id := range partitions {
		values = append(values, Metric{ID: id})
	}
	r.Vertices[v].Metrics = values.sorted()

	// One subtask of a source may lag while the others keep up.
	width := r.Job.Vertices[v].Parallelism
	lag := slices.IndexFunc(r.Vertices[v].Metrics, func(m Metric) bool { return strings.HasSuffix(m.ID, ".pendingRecords") })
	if lag < 0 || !r.isSource(v) || width == 1 || width > maxSourceWidth {
		return
	}
	operator := strings.TrimSuffix(r.Vertices[v].Metrics[lag].ID, ".pendingRecords")
	var ids []string
	for i := range width {
		for _, metric := range []string{"pendingRecords", "numRecordsOut", "currentOutputWatermark"} {
			ids = append(ids, fmt.Sprintf("%d.%s.%s", i, operator, metric))
		}
	}
	r.Vertices[v].EachSubtask = r.takeValues(ctx, source, r.vertexPath(v, "/metrics"), ids)
}

// takeValues gets the figures of some metrics, in as few requests as hold their names.
func (r *Reading) takeValues(ctx context.Context, source Source, path string, ids []string) (values Metrics) {
	slices.Sort(ids)
	ids = slices.Compact(ids)
	left := ids
	for range maxMetricRequests {
		var names []string
		for length := 0; len(left) > 0 && length < maxQuery; left = left[1:] {
			names = append(names, url.QueryEscape(left[0]))
			length += len(names[len(names)-1]) + 1
		}
		if len(names) == 0 {
			break
		}
		if reply := try[Metrics](ctx, r, source, path+"?get="+strings.Join(names, ",")); reply != nil {
			values = append(values, *reply...)
		}
	}
	return slices.DeleteFunc(values, func(m Metric) bool {
		_, asked := slices.BinarySearch(ids, m.ID)
		return !asked || !m.Sum.Known && !m.Value.Known
	}).sorted()
}

// Lags reports whether a source is behind, or has records pending and was busy or backpressured for much of its time.
func (r *Reading) Lags() bool {
	for i, v := range r.Vertices {
		pending := slices.ContainsFunc(v.Metrics, func(m Metric) bool { return strings.HasSuffix(m.ID, "pendingRecords") && m.Sum.Value > 0 })
		if c := r.Job.Vertices[i].Metrics; pending && c.Backpressured.Value+c.Busy.Value > c.Idle.Value/4 {
			return true
		}
	}
	return r.Behind()
}

// sorted keeps the first of each ID.
func (m Metrics) sorted() Metrics {
	slices.SortStableFunc(m, func(a, b Metric) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(m, func(a, b Metric) bool { return a.ID == b.ID })
}

// validTaskManager is what may go into a request's path. The ID often holds an address.
var validTaskManager = regexp.MustCompile(`^\w[\w.:-]{0,255}$`)

func (tm TaskManager) metricsPath() string { return taskManagersPath + "/" + tm.ID + "/metrics" }

// takeTaskManagers keeps those that hold the job, and reads the processor time of a few.
func (r *Reading) takeTaskManagers(ctx context.Context, source Source) {
	if r.TaskManagers = try[TaskManagers](ctx, r, source, taskManagersPath); r.TaskManagers == nil {
		return
	}
	holdsJob := map[string]bool{}
	for _, v := range r.Vertices {
		if v.Subtasks != nil {
			for _, s := range v.Subtasks.Subtasks {
				holdsJob[s.TaskManager] = true
			}
		}
	}
	list := slices.DeleteFunc(r.TaskManagers.List, func(tm TaskManager) bool { return !holdsJob[tm.ID] || !validTaskManager.MatchString(tm.ID) })
	slices.SortStableFunc(list, func(a, b TaskManager) int { return strings.Compare(a.ID, b.ID) })
	r.TaskManagers.List = slices.CompactFunc(list, func(a, b TaskManager) bool { return a.ID == b.ID })
	each(min(len(r.TaskManagers.List), maxTaskManagers), func(i int) {
		list[i].Metrics = r.takeValues(ctx, source, list[i].metricsPath(), []string{CPUTime, CPULoad})
	})
}
