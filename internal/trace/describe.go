package trace

// String names a style as a result names a subtask's barriers.
func (s Style) String() string {
	switch {
	case s.Overtakes:
		return "unaligned"
	case s.Forced:
		return "forced-aligned"
	case s.Timeoutable:
		return "aligned until the timeout"
	case s.Blocks:
		return "aligned"
	default:
		return "at-least-once"
	}
}

// Bytes is all the data that the channel holds.
func (q Queues) Bytes() int64 {
	bytes := q.Reading.Bytes
	for _, queue := range [][]Item{q.Output, q.Wire, q.Input} {
		for _, item := range queue {
			bytes += item.Bytes
		}
	}
	return bytes
}

// InputRecordSize is the size of a subtask's input records, or 0 if its inputs differ in that.
func (t Topology) InputRecordSize(subtask int) (size int64) {
	for _, e := range t.JobEdges {
		if e.To != t.Subtasks[subtask].Vertex {
			continue
		}
		if size != 0 && size != e.RecordSize {
			return 0
		}
		size = e.RecordSize
	}
	return size
}
