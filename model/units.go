package model

import "time"

// Bytes is a size.
type Bytes int64

// Flink counts sizes in powers of 1024.
const (
	KiB Bytes = 1 << (10 * (iota + 1))
	MiB
	GiB
)

// BytesPerSecond is a bandwidth.
type BytesPerSecond int64

// Rate is records per second.
type Rate float64

// Millis is a time in a [Result]: milliseconds, to the microsecond.
type Millis float64

// Duration converts m back to a duration.
func (m Millis) Duration() time.Duration {
	return time.Duration(float64(m*1000)+0.5) * time.Microsecond
}
