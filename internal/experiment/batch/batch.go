// Package batch does independent runs side by side, and hands them over in order.
package batch

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls do for 0 to n-1 on up to workers goroutines, and keep with each
// value in that order, so the outcome does not depend on workers. It stops at the
// first error in that order. When ctx ends, keep still gets all that has finished.
// A panic in do goes on in the caller's goroutine, where a server can survive it.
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
					o.value, o.err = catching(ctx, i, do)
				}
				outcomes[i] <- o
			}
		})
	}

	var interrupted error
	for i, next := range outcomes {
		o := <-next
		if p, ok := errors.AsType[panicked](o.err); ok {
			panic(string(p))
		}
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

// panicked is a panic's value, and the stack on which it began.
type panicked string

func (p panicked) Error() string { return string(p) }

func catching[T any](ctx context.Context, i int, do func(context.Context, int) (T, error)) (_ T, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = panicked(fmt.Sprintf("%v\n\n%s", value, debug.Stack()))
		}
	}()
	return do(ctx, i)
}
