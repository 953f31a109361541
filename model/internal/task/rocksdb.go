package task

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
)

// RocksDB is a subtask's keyed state under incremental checkpoints.
type RocksDB struct {
	Flush       int64 // bytes a second, to the local disk
	WriteBuffer int64
	Threads     int
}

// The defaults of Flink's RocksDB.
const (
	sstSize     = 64 << 20
	level0Files = 4 // start a compaction
	level1Size  = 256 << 20
	levelGrowth = 10 // each level is so many times the one above
)

// Tree is the files of a RocksDB, as far as a checkpoint needs to know them.
// Its counts only grow, so two trees tell which files are new.
type Tree struct {
	Level0      [level0Files]int64 // the sizes of the files that wait for a compaction
	Waiting     int64              // how many of them there are
	Compactions int64
	Pushed      int64 // bytes that compactions have written below level 1
}

// rocksDB flushes its memtable in each sync phase. It uploads the files that the
// last completed checkpoint lacks, so those of an aborted one are sent again.
type rocksDB struct {
	link
	RocksDB
	// The last flush was at this time, and after so many input records.
	flushedAt      time.Duration
	flushedRecords int64
	size           int64     // of the state, at that flush
	base           *Tree     // nil until a checkpoint is known to be complete
	versions       []version // of the snapshots since, by rising ID
}

type version struct {
	id   barrier.ID
	tree Tree
}

func (r *rocksDB) open() {
	r.flushedAt, r.flushedRecords = r.t.clock.Now(), r.t.state.Processed
	if r.t.env.Job.Uploaded(r.t.cfg.ID) != nil {
		r.base = new(r.t.state.Tree)
	}
}

func (r *rocksDB) completed(id barrier.ID) {
	if i := slices.IndexFunc(r.versions, func(v version) bool { return v.id == id }); i >= 0 {
		r.base, r.versions = new(r.versions[i].tree), r.versions[i+1:]
	}
}

func (r *rocksDB) snapshot(p *part) time.Duration {
	if p.cp.Savepoint {
		return plainState{r.link}.snapshot(p) // it is written key by key, as one stream
	}
	t, tree := r.t, &r.t.state.Tree
	written := t.cfg.State.written(r.flushedRecords, r.flushedAt, t.state.Processed, t.clock.Now())
	r.flushedAt, r.flushedRecords, r.size = t.clock.Now(), t.state.Processed, t.stateSize()
	// Full memtables were flushed in the background. Past a bound, more of them
	// change nothing: all of the state has been written anew.
	for range min(written/r.WriteBuffer, maxFlushes) {
		r.addFile(r.WriteBuffer)
	}
	unflushed := written % r.WriteBuffer
	if unflushed > 0 {
		r.addFile(unflushed)
	}
	p.State.Tree = *tree
	r.versions = append(r.versions[max(0, len(r.versions)+1-maxAborted):], version{p.cp.ID, *tree})

	all, allFiles := r.filesSince(nil)
	bytes, files := r.filesSince(r.base)
	p.StateBytes += all
	p.UploadedBytes += bytes
	p.StateFiles, p.uploadedFiles = allFiles, files
	return fixed.Transfer(unflushed, r.Flush)
}

func (*rocksDB) startUpload(*part) {}

func sstFiles(bytes int64) int64 { return (bytes + sstSize - 1) / sstSize }

const maxFlushes = 1 << 12

// addFile flushes a memtable. A compaction that was due has run by then.
func (r *rocksDB) addFile(memtable int64) {
	tree, total := &r.t.state.Tree, r.size
	if tree.Waiting == level0Files {
		var incoming int64
		for _, size := range tree.Level0 {
			incoming += size
		}
		// What comes into a level pushes as much down into the next. That rewrites
		// the files there whose keys it overlaps.
		for above, rest := int64(level1Size), total-level1Size; rest > 0; above *= levelGrowth {
			level := min(rest, above*levelGrowth)
			tree.Pushed = min(tree.Pushed+min(level, fixed.MulDiv(incoming, level, above)), fixed.Huge)
			rest -= level
		}
		tree.Waiting = 0
		tree.Compactions++
	}
	tree.Level0[tree.Waiting] = min(memtable, total) // a file keeps one value for each key
	tree.Waiting++
}

// filesSince is the live files that an older tree lacks. With nil it is all of them.
func (r *rocksDB) filesSince(old *Tree) (bytes, files int64) {
	tree, total := &r.t.state.Tree, r.size
	level0 := tree.Level0[:tree.Waiting]
	switch {
	case old == nil:
		bytes = total
	case old.Compactions < tree.Compactions:
		bytes = min(total, level1Size+tree.Pushed-old.Pushed)
	default:
		level0 = level0[old.Waiting:]
	}
	files = sstFiles(bytes) + int64(len(level0))
	for _, size := range level0 {
		bytes += size
	}
	return bytes, files
}
