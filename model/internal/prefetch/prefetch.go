// Package prefetch asks the processor to fetch memory ahead of its use. A wide job's
// channels do not fit the cache, so a full run otherwise waits for memory most of
// the time. It is only a hint: it changes no value, and elsewhere than on amd64 it
// does nothing.
package prefetch

import "unsafe"

// Of fetches all of a value.
func Of[T any](p *T) { lines(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// Head fetches the first two cache lines of a value.
func Head[T any](p *T) { lines(unsafe.Pointer(p), 128) }
