package hazard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// MemoryLimit is the most that JobManagerCheckpointStorage takes in one stream.
const MemoryLimit = 5 * model.MiB

// inMemory is the hazard of a job whose checkpoints go to the JobManager's memory and
// pass its limit. Its bearing says how sure it is that they go there.
func (s Setup) inMemory() (h Hazard, ok bool) {
	storage, key := s.Config.Storage()
	deployment, directory := s.Config.Deployment(), s.Config.Key(flinkconf.KeyDirectory)
	h = Hazard{ID: IDStorage, Key: key, Harm: Fails, Mend: "set " + directory}
	limit := "the JobManager's memory, which takes " + units.Size(MemoryLimit) + " for each subtask"
	switch {
	case !s.checkpoints():
		return h, false
	case storage == flinkconf.StorageJobManager:
		h.Why = "checkpoints go to " + limit
		if key == flinkconf.KeyBackend {
			h.Mend += ", and " + s.Config.Key(key) + " to hashmap"
			break
		}
		h.Mend += ", and " + s.Config.Key(key) + " to filesystem"
		// An import cannot tell a storage that is named from one that follows from the lack
		// of a directory. Only in the second case does a new directory mend it.
		if file := deployment.File.File; file != "" && s.Config.Pos(flinkconf.KeyDirectory).File == file && s.Config.Pos(key).File != file {
			h.Bearing, h.Mend = Doubt, "the directory may not be enough, so set "+s.Config.Key(key)+" to filesystem"
			return h, deployment.Covers != flinkconf.CoversCluster
		}
	case storage == flinkconf.StorageUnstated && deployment.Covers != flinkconf.CoversJob:
		h.Why = "with no directory, checkpoints go to " + limit
		if deployment.Covers == flinkconf.CoversPart {
			h.Bearing, h.Mend = Caveat, h.Mend+", unless another file does"
		}
	default:
		return h, false
	}
	return h, true
}

// StreamLimit is [MemoryLimit] where it surely holds, and else 0.
func (s Setup) StreamLimit() model.Bytes {
	if h, ok := s.inMemory(); ok && h.Bearing == Problem {
		return MemoryLimit
	}
	return 0
}

// tooLarge words the hazard for something that passes the limit.
func (h Hazard) tooLarge(what string) []Hazard {
	h.claim = what + " fails every checkpoint"
	if h.Bearing != Problem {
		h.claim = what + " may fail every checkpoint"
	}
	return []Hazard{h}
}

func stateInMemory(s Setup) []Hazard {
	h, ok := s.inMemory()
	if !ok {
		return nil
	}
	if len(s.Job.Vertices) > 0 {
		v := slices.MaxFunc(s.atItsAge(), func(a, b model.Vertex) int { return cmp.Compare(s.statePerSubtask(a), s.statePerSubtask(b)) })
		if size := s.statePerSubtask(v); size > MemoryLimit {
			// RocksDB's files are a stream each, so they may pass, until together they fill an RPC frame.
			if (v.State.Flush > 0 || s.Job.Checkpointing.Incremental) && size <= 2*MemoryLimit {
				h.Bearing = max(h.Bearing, Doubt)
			}
			h.Seen = v.Name
			return h.tooLarge(fmt.Sprintf("%s of state in a subtask of %s", units.Size(size), units.Quote(v.Name)))
		}
	}
	// A config file does not say how large the state is, so it gets a warning. An excerpt
	// does only if it is the place for such options, which shows by its state backend.
	storage, _ := s.Config.Storage()
	excerpt := s.Config.Deployment().Covers == flinkconf.CoversPart && !s.Config.IsSet(flinkconf.KeyBackend)
	if storage == flinkconf.StorageUnstated && excerpt {
		return nil
	}
	h.Bearing, h.Quiet, h.claim, h.Why = Caveat, !s.onlyOptions(), h.Why, ""
	return []Hazard{h}
}

// atItsAge gives the vertices with the state that they have grown by the start of the run.
func (s Setup) atItsAge() []model.Vertex {
	vertices := slices.Clone(s.Job.Vertices)
	if s.Job.Grows() {
		for i, g := range s.Job.Growth() {
			vertices[i].State.Total = g.Start
		}
	}
	return vertices
}

// statePerSubtask is that of the subtask with the most key groups.
func (s Setup) statePerSubtask(v model.Vertex) model.Bytes {
	if v.Parallelism < 1 {
		return 0
	}
	groups := v.Parallelism
	if inputBy(model.Hash)(v) {
		groups = max(groups, s.Job.KeyGroups(v))
	}
	most := (groups + v.Parallelism - 1) / v.Parallelism
	return model.Bytes(float64(v.State.Total) / float64(groups) * float64(most))
}

// checkpointInMemory is for in-flight data, which goes to the same storage as state.
func checkpointInMemory(s Setup, seen Seen) []Hazard {
	h, ok := s.inMemory()
	switch {
	case ok && seen.tooLarge:
		h.claim = "a checkpoint's state or in-flight data is too large"
		return []Hazard{h}
	case !ok || seen.inFlightInFile <= MemoryLimit:
		return nil
	case seen.inFlight > MemoryLimit:
		return h.tooLarge(units.Size(seen.inFlight) + " of in-flight data in a subtask")
	}
	h.Bearing = max(h.Bearing, Doubt)
	return h.tooLarge("up to " + units.Size(seen.inFlightInFile) + " of in-flight data in a shared file")
}

// noDirectory holds only for a file that has all of a cluster's options, and that
// itself asks for the file system.
func noDirectory(s Setup) []Hazard {
	storage, key := s.Config.Storage()
	deployment := s.Config.Deployment()
	if storage != flinkconf.StorageNoDirectory || deployment.Covers != flinkconf.CoversCluster || s.Config.Pos(key).File != deployment.File.File {
		return nil
	}
	return []Hazard{{
		ID: IDStorage, Key: key, Harm: Refused, Bearing: Problem,
		claim: "the job does not start", Why: "the storage filesystem needs a directory", Mend: "set " + s.Config.Key(flinkconf.KeyDirectory),
	}}
}

// s3Writes is how many a second Amazon S3 promises for one prefix.
const s3Writes = 3500

func manyRequests(s Setup, seen Seen) []Hazard {
	if seen.FilesPerSecond <= s3Writes {
		return nil
	}
	h := Hazard{
		ID: IDRequests, Key: flinkconf.KeyInterval, Harm: Unsafe, Bearing: Doubt,
		claim: fmt.Sprintf("checkpoints write %s files a second", units.Count(int64(units.Round(seen.FilesPerSecond, 3)))),
		Why:   "S3 may slow down more than " + units.Count(s3Writes) + " a second to one prefix",
		Mend:  "take fewer checkpoints, or raise " + s.Config.Key(flinkconf.KeyInlineThreshold),
	}
	if !strings.HasPrefix(strings.ToLower(s.Config.Value(flinkconf.KeyDirectory).Text), "s3") {
		h.Bearing, h.Quiet = Caveat, true
	}
	return []Hazard{h}
}
