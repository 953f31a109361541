package task

import (
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/storage"
)

// files is the channel-state files that a task writes to. In a full run that is only its own. In a
// reduced run the task also writes to other files, for the real subtasks that it replaces there.
type files []seat

type seat struct {
	*storage.ChannelStateWriter
	times int // how many real members the task stands for
	own   bool
}

// JoinFile makes the task a member of a file. It waits only for its own.
func (t *Task) JoinFile(w *storage.ChannelStateWriter, times int, own bool) {
	t.files = append(t.files, seat{w, times, own})
}

func (f files) write(id barrier.ID, chunk network.Chunk) {
	for _, s := range f {
		if s.own {
			s.Write(id, chunk, s.times)
		} else {
			s.Write(id, chunk.Copy(), s.times)
		}
	}
}

func (f files) finish(id barrier.ID, ready func(storage.File)) {
	for _, s := range f {
		if s.own {
			s.Finish(id, ready)
		} else {
			s.Finish(id, func(storage.File) {})
		}
	}
}

func (f files) abort(id barrier.ID) {
	for _, s := range f {
		s.Abort(id)
	}
}
