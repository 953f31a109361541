package explain

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// fixedCost bounds the sync and async phases of a subtask with nothing to do.
const fixedCost = time.Millisecond

func (r *reading) findSync(m *moment) finding {
	v, name := r.vertex(m.subtask), r.name(m.subtask)
	fixed := own(v.Sync, r.Subtasks[m.subtask].Index)
	stalled := between(m.from, m.to).spent[trace.Stalled]
	if stalled > m.took()/2 {
		return found(Stall, m.subtask, "%s was stalled for %s in the middle of its sync phase", name, units.Duration(stalled))
	}
	if m.took() < fixedCost && fixed == 0 && v.SyncPerRecord == 0 {
		return found(Overhead, trace.None, "%s takes its snapshot", name)
	}
	why := fmt.Sprintf("the sync phase of its snapshot blocked %s for %s", name, units.Duration(m.took()))
	if rest := m.took() - fixed - stalled; rest >= fixedCost && !m.open {
		why += r.syncWork(v, rest)
	}
	if stalled > 0 {
		why += ", of which a stall took " + units.Duration(stalled)
	}
	return finding{Sync, why, m.subtask}
}

// syncWork says what took the part of a sync phase that is not fixed. It gives the
// arithmetic only if there was one kind of work, as the trace does not tell them apart.
func (r *reading) syncWork(v model.Vertex, took time.Duration) string {
	var kinds, sums []string
	add := func(kind, sum string) { kinds, sums = append(kinds, kind), append(sums, sum) }
	if v.SyncPerRecord > 0 {
		add("flush the records since the last one",
			fmt.Sprintf("flush %s since the last one at %s each", units.Plural(int64(took/v.SyncPerRecord), "record"), units.Duration(v.SyncPerRecord)))
	}
	if r.usesRocksDB(v) {
		add("flush RocksDB's memtable", fmt.Sprintf("flush %s of RocksDB's memtable to the local disk at %s",
			units.Size(model.Bytes(float64(v.State.Flush)*took.Seconds())), units.Bandwidth(v.State.Flush)))
	}
	if v.Batch != nil && v.Batch.InSync {
		add("send its batch", "send its batch; "+batchCost(*v.Batch))
	}
	switch len(kinds) {
	case 0:
		return ""
	case 1:
		return ", to " + sums[0]
	default:
		return ", to " + strings.Join(kinds, " and to ")
	}
}

// usesRocksDB reports whether a vertex snapshots RocksDB's files, not one stream of its keys.
func (r *reading) usesRocksDB(v model.Vertex) bool {
	return v.State.Flush > 0 && r.job.Checkpointing.Incremental && r.checkpoint.Type != model.TypeSavepoint
}

func (r *reading) findUpload(m *moment) finding {
	name, took, bytes := r.name(m.subtask), units.Duration(m.took()), model.Bytes(m.bytes)
	switch v := r.vertex(m.subtask); {
	case m.open && m.took() > fixedCost:
		return found(Upload, trace.None, "%s had spent %s on an upload of %s of state to storage (%s)",
			name, took, units.Size(model.Bytes(r.subtasks[m.subtask].upload)), r.storage())
	case bytes <= r.job.Checkpointing.InlineThreshold:
		return found(Overhead, trace.None, "%s has no state that needs a file", name)
	case r.usesRocksDB(v):
		which := "all that flushes and compactions wrote since the last completed checkpoint"
		if r.firstSinceRescaling() {
			which = "all that it has"
		}
		return found(Upload, trace.None, "%s took %s to upload %s of RocksDB files, %d at a time, to storage (%s): %s",
			name, took, units.Size(bytes), r.job.RocksDB.TransferThreads, r.storage(), which)
	default:
		return found(Upload, trace.None, "%s took %s to upload %s of state to storage%s", name, took, units.Size(bytes), r.speed(bytes, m.took()))
	}
}

// findFile explains the time from a channel-state file's last bytes to its close.
func (r *reading) findFile(m *moment) finding {
	f := r.fileOf(m.subtask)
	cause, which := Upload, "its channel-state file"
	if f.filled > 1 {
		cause, which = SharedFile, "the channel-state file that it shares with "+units.Plural(int64(f.Members-1), "other subtask")
	}
	bytes := model.Bytes(f.bytes)
	why := fmt.Sprintf("%s waited %s for %s: %s of in-flight data to upload to storage", r.name(m.subtask), units.Duration(m.took()), which, units.Size(bytes))
	// Writing starts with the first bytes, and may have had to wait for more.
	if early := m.before.at - f.opened; m.open || early > m.took()/10 {
		why += fmt.Sprintf(" (%s)", r.storage())
		if early > m.took()/10 {
			why += fmt.Sprintf(", begun %s earlier", units.Duration(early))
		}
	} else {
		why += r.speed(bytes, m.at-f.opened)
	}
	return finding{cause, why, trace.None}
}

// speed is the arithmetic of an upload that took so long.
func (r *reading) speed(bytes model.Bytes, took time.Duration) string {
	storage := r.job.Cluster.Storage
	got := model.BytesPerSecond(float64(bytes) / max(1, took-storage.Latency).Seconds())
	var text string
	switch {
	case storage.TotalBandwidth > 0 && (storage.Bandwidth == 0 || got < storage.Bandwidth-storage.Bandwidth/10):
		text = fmt.Sprintf(" at %s, its share of the storage's %s", units.Bandwidth(got), units.Bandwidth(storage.TotalBandwidth))
	case storage.Bandwidth > 0:
		text = " at " + units.Bandwidth(storage.Bandwidth)
	}
	return text + ", plus " + units.Duration(storage.Latency) + " of latency"
}

func (r *reading) storage() string {
	storage := r.job.Cluster.Storage
	var text string
	if storage.Bandwidth > 0 {
		text += units.Bandwidth(storage.Bandwidth) + " a file, "
	}
	if storage.TotalBandwidth > 0 {
		text += units.Bandwidth(storage.TotalBandwidth) + " in all, "
	}
	return text + units.Duration(storage.Latency) + " of latency"
}

// Persisted is the in-flight data that lay at one vertex.
type Persisted struct {
	Vertex      string      `json:"vertex"`
	InputBytes  model.Bytes `json:"input_bytes"`
	OutputBytes model.Bytes `json:"output_bytes"`
	// Most is the subtask that held the most.
	Most      string      `json:"most"`
	MostBytes model.Bytes `json:"most_bytes"`
}

// persisted takes Flink's figures from the subtasks that acknowledged, and what
// the others had written by the end.
func (r *reading) persisted() []Persisted {
	byVertex := map[string]*Persisted{}
	add := func(vertex string, index, subtasks int, in, out model.Bytes) {
		if in+out == 0 {
			return
		}
		p := cmp.Or(byVertex[vertex], &Persisted{Vertex: vertex})
		byVertex[vertex] = p
		p.InputBytes += in * model.Bytes(subtasks)
		p.OutputBytes += out * model.Bytes(subtasks)
		if in+out > p.MostBytes {
			p.Most, p.MostBytes = subtaskName(vertex, index), in+out
		}
	}
	for _, s := range r.checkpoint.Subtasks {
		add(s.Vertex, s.Index, 1, s.PersistedInputBytes, s.PersistedOutputBytes)
	}
	for i, s := range r.subtasks {
		if !s.acked {
			add(r.vertex(i).Name, r.Subtasks[i].Index, r.Subtasks[i].Weight, model.Bytes(s.persistedInput), model.Bytes(s.persistedOutput))
		}
	}
	all := []Persisted{}
	for _, v := range r.job.Vertices {
		if p := byVertex[v.Name]; p != nil {
			all = append(all, *p)
		}
	}
	return all
}
