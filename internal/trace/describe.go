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
