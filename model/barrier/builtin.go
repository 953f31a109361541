package barrier

// Aligned waits for a barrier on every channel, and blocks those that are early.
func Aligned() Spec {
	return Spec{Name: "aligned", New: func(s Subtask) Policy { return &aligner{sub: s, style: aligned} }}
}

// Unaligned snapshots at the first barrier, and persists what barriers overtake.
func Unaligned() Spec {
	return Spec{
		Name:          "unaligned",
		New:           func(s Subtask) Policy { return &aligner{sub: s, style: unaligned} },
		Persists:      true,
		UrgentTrigger: true,
	}
}

// Timeout starts aligned, and switches to unaligned when [Subtask.AlignedTimeout]
// has passed since the trigger.
func Timeout() Spec {
	return Spec{
		Name:     "timeout",
		New:      func(s Subtask) Policy { return &aligner{sub: s, style: timeoutable} },
		Persists: true,
	}
}

// AtLeastOnce snapshots at the last barrier, and blocks and persists nothing.
func AtLeastOnce() Spec {
	return Spec{Name: "at-least-once", New: func(s Subtask) Policy { return &tracker{sub: s} }, AtLeastOnce: true}
}

var (
	aligned     = Style{Blocks: true}
	unaligned   = Style{Overtakes: true}
	timeoutable = Style{Blocks: true, Timeoutable: true}
)

// everywhere sends one style on all outputs.
func everywhere(style Style) func(int) Style {
	return func(int) Style { return style }
}
