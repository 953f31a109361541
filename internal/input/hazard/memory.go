package hazard

import (
	"fmt"
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// These split a TaskManager's memory as Flink's TaskExecutorProcessUtils does.

// These are Flink's defaults.
const (
	leastNetworkMemory = 64 * model.MiB
	frameworkMemory    = 128 * model.MiB // on the heap, and as much again off it
)

// NetworkMemory is the most that each TaskManager has for buffers, and the option
// that decides it. The key is "" if the options set no bound.
func (s Setup) NetworkMemory() (memory model.Bytes, key string) {
	c := s.Config
	if n := c.Value(flinkconf.KeyNetworkBuffers).N; n > 0 && !c.IsSet(flinkconf.KeyNetworkMin) && !c.IsSet(flinkconf.KeyNetworkMax) && !c.IsSet(flinkconf.KeyNetworkFraction) {
		return model.Bytes(n) * s.Job.Buffers.SegmentSize, flinkconf.KeyNetworkBuffers
	}
	if s.hasVariable(flinkconf.KeyNetworkMin, flinkconf.KeyNetworkMax, flinkconf.KeyNetworkFraction) {
		return 0, ""
	}
	most := model.Bytes(math.MaxInt64)
	if c.Version().Before(flinkconf.Version{Major: 1, Minor: 17}) {
		most = model.GiB
	}
	most = s.size(flinkconf.KeyNetworkMax, most)
	total, key := s.FlinkMemory()
	share := max(s.leastNetwork(), s.share(flinkconf.KeyNetworkFraction, 0.1, total))
	if c.IsSet(flinkconf.KeyTaskHeap) { // the network then gets what is left of the total, and not its fraction
		share, key = s.forHeapAndNetwork()
		share = max(s.leastNetwork(), share-s.size(flinkconf.KeyTaskHeap, 0))
	}
	switch {
	case key != "" && share < most:
		return share, key
	case key != "" || c.IsSet(flinkconf.KeyNetworkMax):
		return most, flinkconf.KeyNetworkMax
	}
	return 0, ""
}

// FlinkMemory is a TaskManager's memory less the JVM's own, and the option that
// gives it. The key is "" if none does.
func (s Setup) FlinkMemory() (memory model.Bytes, key string) {
	if total := s.size(flinkconf.KeyFlinkSize, 0); total > 0 {
		return total, flinkconf.KeyFlinkSize
	}
	process := s.size(flinkconf.KeyProcessSize, 0)
	if process == 0 {
		return 0, ""
	}
	overhead := max(s.share(flinkconf.KeyOverheadFraction, 0.1, process), s.size(flinkconf.KeyOverheadMin, 192*model.MiB))
	overhead = min(overhead, s.size(flinkconf.KeyOverheadMax, model.GiB))
	return max(0, process-overhead-s.size(flinkconf.KeyMetaspace, 256*model.MiB)), flinkconf.KeyProcessSize
}

// forHeapAndNetwork is what the other parts leave of the total. The key is "" if that is not known.
func (s Setup) forHeapAndNetwork() (left model.Bytes, key string) {
	c := s.Config
	total, key := s.FlinkMemory()
	// With both of these set, Flink adds the parts up, and the JVM's overhead takes the rest of a process's size.
	addsUp := key == flinkconf.KeyProcessSize && c.IsSet(flinkconf.KeyTaskHeap) && c.IsSet(flinkconf.KeyManagedSize)
	if key == "" || addsUp || s.hasVariable(flinkconf.KeyManagedSize, flinkconf.KeyManagedFraction, flinkconf.KeyTaskHeap) {
		return 0, ""
	}
	managed := s.size(flinkconf.KeyManagedSize, s.share(flinkconf.KeyManagedFraction, 0.4, total))
	return total - managed - s.size(flinkconf.KeyFrameworkHeap, frameworkMemory) - s.size(flinkconf.KeyFrameworkOffHeap, frameworkMemory) -
		s.size(flinkconf.KeyTaskOffHeap, 0), key
}

// SpareHeap is how much more the network could take before no heap is left, and the option
// of the total. The key is "" if that is not known.
func (s Setup) SpareHeap() (spare model.Bytes, key string) {
	left, key := s.forHeapAndNetwork()
	network, sized := s.NetworkMemory()
	if key == "" || sized == "" {
		return 0, ""
	}
	return left - network - s.size(flinkconf.KeyTaskHeap, 0), key
}

func (s Setup) leastNetwork() model.Bytes { return s.size(flinkconf.KeyNetworkMin, leastNetworkMemory) }

// hasVariable reports whether one of the options is set to a value that is not known.
func (s Setup) hasVariable(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return s.Config.IsSet(key) && s.Config.Value(key).Kind == flinkconf.None })
}

func (s Setup) size(key string, byDefault model.Bytes) model.Bytes {
	if v := s.Config.Value(key); v.Kind != flinkconf.None {
		return model.Bytes(v.N)
	}
	return byDefault
}

// share applies one of the fractions of memory, which is the given one by default.
func (s Setup) share(key string, fraction float64, of model.Bytes) model.Bytes {
	if v := s.Config.Value(key); v.Kind != flinkconf.None {
		fraction = min(max(v.Float, 0), 1)
	}
	return model.Bytes(min(float64(of)*fraction, math.MaxInt64/2))
}

// memoryParts finds parts that are more than the total.
func memoryParts(s Setup) []Hazard {
	heap, key := s.SpareHeap()
	if heap >= 0 {
		return nil
	}
	return []Hazard{{
		ID: IDNetwork, Key: key, Harm: Refused, Bearing: Problem,
		claim: "a TaskManager does not start",
		Why:   fmt.Sprintf("its network, managed and other memory is %s more than %s leaves", units.Size(-heap), key),
		Mend:  "raise that, or make a part smaller",
	}}
}

// stateOnHeap compares with the size of a checkpoint, which is less than that of its objects.
func stateOnHeap(s Setup) []Hazard {
	spare, key := s.SpareHeap()
	if key == "" || spare < 0 || !s.Config.HeapBackend() || s.onlyOptions() {
		return nil
	}
	state := s.Job.MostState()
	heap := spare + s.size(flinkconf.KeyTaskHeap, 0) + s.size(flinkconf.KeyFrameworkHeap, frameworkMemory)
	if state <= heap {
		return nil
	}
	return []Hazard{{
		ID: IDHeap, Key: flinkconf.KeyBackend, Harm: Fails, Bearing: Problem,
		claim: "the job runs out of heap",
		Why:   fmt.Sprintf("a TaskManager keeps %s of state there, and has %s", units.Size(state), units.Size(heap)),
		Mend:  "use rocksdb, or more memory",
	}}
}
