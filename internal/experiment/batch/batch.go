// Package batch does independent runs side by side, and hands them over in order.
package batch

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
)

// Each calls do for 0 to n-1 on up to workers goroutines, and keep with each
// value in that order, so the outcome does not depend on workers. It stops at the
// first error in that order. When ctx ends, keep still gets all that has finished.
func Each[T any](ctx context.Context, n, workers int, do func(context.Context, int) (T, error), keep func(int, T) error) error {
	type outcome struct {
		value T
		err   error
	}
	outcomes := make([]chan outcome, n)
	for i := range outcomes {
		outcomes[i] = make(chan outcome, 1)
	}

	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var taken atomic.Int64
	for range max(1, min(workers, n)) {
		running.Go(func() {
			for i := int(taken.Add(1)) - 1; i < n; i = int(taken.Add(1)) - 1 {
				o := outcome{err: ctx.Err()}
				if o.err == nil {
					o.value, o.err = do(ctx, i)
				}
				outcomes[i] <- o
			}
		})
	}

	var interrupted error
	for i, next := range outcomes {
		o := <-next
		if o.err == nil {
			o.err = keep(i, o.value)
		}
		if o.err != nil && !errors.Is(o.err, ctx.Err()) {
			return o.err
		}
		if interrupted == nil {
			interrupted = o.err
		}
	}
	return interrupted
}
