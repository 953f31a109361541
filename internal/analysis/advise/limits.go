package advise

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// These are the levers that lift one of Flink's hard limits.

// passes returns a test of whether a trial passes a limit, or may.
func (s *search) passes(id string) func(*trial) bool {
	return func(t *trial) bool {
		limit, outgrows := t.figures.Ahead.First()
		return hazard.Hazard{ID: id, Bearing: hazard.Doubt}.Among(s.hazards(t)) || outgrows && string(limit.Kind) == id
	}
}

// timeLimit is the shortest limit that the time between a trial's checkpoints passes, or 0.
func (s *search) timeLimit(t *trial) (limit time.Duration) {
	for _, h := range s.hazards(t) {
		if h.Within > 0 && h.Bearing != hazard.Caveat {
			limit = min(cmp.Or(limit, h.Within), h.Within)
		}
	}
	return limit
}

// anyDirectory is no valid path, so that Flink stops at once if it is pasted as it is.
const anyDirectory = "s3://<your-bucket>/checkpoints"

func (s *search) directory() *lever {
	l := &lever{name: "directory", suits: s.passes(hazard.IDStorage)}
	var changes []change
	switch storage, key := s.config.Storage(); {
	case storage == flinkconf.StorageFiles, storage == flinkconf.StorageOther:
		return l
	case storage == flinkconf.StorageJobManager && key == flinkconf.KeyBackend:
		changes = []change{option(key, "hashmap"), option(flinkconf.KeyStorage, "filesystem")}
	case storage == flinkconf.StorageJobManager:
		changes = []change{option(key, "filesystem")}
	}
	if !s.config.IsSet(flinkconf.KeyDirectory) {
		changes = append(changes, option(flinkconf.KeyDirectory, anyDirectory))
		l.caveats = lines("The directory is yours to choose: a durable one that the whole cluster can reach.")
	}
	if len(changes) > 0 {
		l.add("keep checkpoints in a directory", changes...)
	}
	return l
}

func (s *search) networkMemory() *lever {
	l := &lever{name: "network memory"}
	if more := s.networkMemoryFor(nil); more != nil {
		l.settings = []setting{*more}
	}
	return l
}

// networkMemoryFor gives the job the network memory that it lacks after some changes.
// It is nil if it lacks none, or may not have more.
func (s *search) networkMemoryFor(changes []change) *setting {
	setup := s.setup(s.now)
	has, key := setup.NetworkMemory()
	if key == "" || !s.mayChange(flinkconf.KeyNetworkMin) || !s.mayChange(flinkconf.KeyNetworkMax) {
		return nil
	}
	loaded, err := s.load((&trial{changes: changes}).overrides()...)
	if err != nil {
		return nil
	}
	need := hazard.NetworkNeed(loaded.Job)
	if need <= has {
		return nil
	}
	// With only the buffers that it requires, a job is slower than simulated: its pools grow to about twice that.
	const step = 64 * model.MiB
	roundUp := func(size model.Bytes) model.Bytes { return (size + step - 1) / step * step }
	size := roundUp(2 * need)
	more := &setting{
		title:   "give each TaskManager " + units.Size(size) + " of network memory",
		changes: []change{option(flinkconf.KeyNetworkMin, units.ExactSize(size)), option(flinkconf.KeyNetworkMax, units.ExactSize(size))},
		caveats: lines("The network's memory comes out of the heap, unless the TaskManager's total grows too."),
	}
	// A TaskManager does not start if no heap is left. By default half of any more
	// memory goes to managed memory and the JVM, so the total grows by twice as much.
	heap, _ := setup.SpareHeap()
	if _, key := setup.FlinkMemory(); key != "" && size-has > heap/3 {
		if !s.mayChange(key) {
			return nil
		}
		grown := units.ExactSize(roundUp(model.Bytes(s.config.Value(key).N) + 2*(size-has)))
		more.changes, more.caveats = append(more.changes, option(key, grown)), lines("Each TaskManager's machine or container must have that much memory.")
		if s.config.Deployment().Operator {
			more.caveats = lines("Under the Kubernetes operator, set taskManager.resource.memory to " + grown + " too.")
		}
	}
	return more
}

func transactionKey(v model.Vertex) string { return "vertices." + v.Name + ".transaction-timeout" }

var transactionTimes = []time.Duration{
	time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, hazard.BrokerLimit,
	30 * time.Minute, time.Hour, 2 * time.Hour, 6 * time.Hour, 24 * time.Hour,
}

// longerTransactions lets each sink keep a transaction open for some time, with
// room to spare. It has no changes if they all can, or if none could.
func longerTransactions(job model.Job, open time.Duration) (longer setting) {
	i, _ := slices.BinarySearch(transactionTimes, open+open/4)
	if i == len(transactionTimes) {
		return longer
	}
	d := transactionTimes[i]
	for _, v := range job.Vertices {
		if limit, ok := hazard.TransactionLimit(v); ok && limit <= open {
			longer.changes = append(longer.changes, change{transactionKey(v), units.ExactDuration(d),
				fmt.Sprintf("set transaction.timeout.ms of the exactly-once Kafka sink in %s to %d", v.Name, d.Milliseconds())})
		}
	}
	longer.title = "let transactions stay open for " + units.Duration(d)
	longer.caveats = lines("After a crash, readers of committed records may wait that long.")
	if d > hazard.BrokerLimit {
		longer.caveats = append(longer.caveats, fmt.Sprintf("First raise the brokers' transaction.max.timeout.ms to %d, or the job does not start.", d.Milliseconds()))
	}
	return longer
}

// transactionTimeouts are a lever for the job as it is, and one that goes with a
// longer checkpoint timeout, which is withheld by itself if transactions outlast theirs.
func (s *search) transactionTimeouts() []*lever {
	alone := &lever{name: "transaction timeout", tier: jobTier, suits: s.passes(hazard.IDTransaction)}
	open, seen := verdict.Period(s.job), s.now.figures.Seen()
	for _, v := range s.job.Vertices {
		open = max(open, seen.Transaction(v.Name))
	}
	if longer := longerTransactions(s.job, open); len(longer.changes) > 0 {
		alone.settings = []setting{longer}
	}

	both := &lever{name: "both timeouts", tier: jobTier, suits: timeout(s.job).suits}
	for _, d := range longerTimeouts(s.job) {
		// A transaction may be open through two checkpoints.
		if longer := longerTransactions(s.job, verdict.Period(s.job)+2*d); len(longer.changes) > 0 {
			longer.title = "raise the checkpoint timeout to " + units.Duration(d) + "; " + longer.title
			longer.changes = append(longer.changes, timeOption(flinkconf.KeyTimeout, d))
			longer.caveats = append(longer.caveats, noFaster)
			both.settings = append(both.settings, longer)
		}
	}
	return []*lever{alone, both}
}

// idleTimeouts lets windows fire that an idle partition holds back.
func (s *search) idleTimeouts() *lever {
	l := &lever{name: "idle timeout", tier: jobTier, caveats: lines("A record that comes to a partition after a longer silence may be late.")}
	var changes []change
	for _, v := range hazard.HeldBack(s.job) {
		changes = append(changes, change{"vertices." + v.Name + ".idle-timeout", "1min", "give " + v.Name + " an idle timeout of 1 min, by withIdleness or table.exec.source.idle-timeout"})
	}
	if len(changes) > 0 {
		l.add("set an idle timeout of 1 min", changes...)
	}
	return l
}
