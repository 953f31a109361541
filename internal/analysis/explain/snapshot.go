package explain

import (
	"fmt"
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
	if rest := m.took() - fixed - stalled; v.SyncPerRecord > 0 && rest > 0 && !m.open {
		why += fmt.Sprintf(", to flush %s since the last one at %s each", plural(int64(rest/v.SyncPerRecord), "record"), units.Duration(v.SyncPerRecord))
	}
	if stalled > 0 {
		why += ", of which a stall took " + units.Duration(stalled)
	}
	return finding{Sync, why, m.subtask}
}

func (r *reading) findUpload(m *moment) finding {
	name, took, bytes := r.name(m.subtask), units.Duration(m.took()), model.Bytes(m.bytes)
	switch v := r.vertex(m.subtask); {
	case m.open && m.took() > fixedCost:
		return found(Upload, trace.None, "%s had spent %s uploading its state, %s in full, to storage (%s)",
			name, took, units.Size(v.State.Total/model.Bytes(v.Parallelism)), r.storage())
	case bytes <= r.job.Checkpointing.InlineThreshold:
		return found(Overhead, trace.None, "%s has no state that needs a file", name)
	default:
		return found(Upload, trace.None, "%s took %s to upload %s of state to storage%s", name, took, units.Size(bytes), r.speed(bytes, m.took()))
	}
}

// findFile explains the time from a channel-state file's last bytes to its close.
func (r *reading) findFile(m *moment) finding {
	f := &r.files[r.Subtasks[m.subtask].File]
	cause, which := Upload, "its channel-state file"
	if f.writers > 1 {
		cause, which = SharedFile, "the channel-state file that it shares with "+plural(int64(f.members-1), "other subtask")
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
	all, acks := []Persisted{}, r.checkpoint.Subtasks
	for i, s := range r.subtasks {
		name := r.vertex(i).Name
		in, out := model.Bytes(s.persistedInput), model.Bytes(s.persistedOutput)
		if len(acks) > 0 && acks[0].Vertex == name && acks[0].Index == r.Subtasks[i].Index {
			in, out, acks = acks[0].PersistedInputBytes, acks[0].PersistedOutputBytes, acks[1:]
		}
		if in+out == 0 {
			continue
		}
		if len(all) == 0 || all[len(all)-1].Vertex != name {
			all = append(all, Persisted{Vertex: name})
		}
		p := &all[len(all)-1]
		p.InputBytes += in
		p.OutputBytes += out
		if in+out > p.MostBytes {
			p.Most, p.MostBytes = r.name(i), in+out
		}
	}
	return all
}
