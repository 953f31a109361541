package batch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestValuesComeInOrderThoughTheLastFinishesFirst(t *testing.T) {
	turn := []chan struct{}{make(chan struct{}), make(chan struct{}), make(chan struct{}), make(chan struct{})}
	close(turn[3])
	var kept []int
	err := Each(t.Context(), 3, 3,
		func(_ context.Context, i int) (int, error) { <-turn[i+1]; close(turn[i]); return i, nil },
		func(_, v int) error { kept = append(kept, v); return nil })
	if err != nil || !slices.Equal(kept, []int{0, 1, 2}) {
		t.Errorf("kept %v, %v", kept, err)
	}
}

func TestFirstErrorInOrderWinsAndStopsTheRest(t *testing.T) {
	laterFailed := make(chan struct{})
	err := Each(t.Context(), 100, 3,
		func(ctx context.Context, i int) (int, error) {
			switch i {
			case 0:
				<-laterFailed
			case 1:
				close(laterFailed)
			default:
				<-ctx.Done()
			}
			return 0, fmt.Errorf("run %d", i)
		},
		func(int, int) error { return nil })
	if err == nil || err.Error() != "run 0" {
		t.Errorf("got %v", err)
	}
}

func TestInterruptKeepsWhatFinishedBehindAnUnfinishedRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var kept []int
	err := Each(ctx, 10, 2,
		func(ctx context.Context, i int) (int, error) {
			if i == 1 {
				<-ctx.Done()
				return 0, fmt.Errorf("run 1: %w", ctx.Err())
			}
			if i == 3 {
				cancel()
			}
			return i, nil
		},
		func(_, v int) error { kept = append(kept, v); return nil })
	if !errors.Is(err, context.Canceled) || !slices.Equal(kept, []int{0, 2, 3}) {
		t.Errorf("kept %v, %v", kept, err)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "a bug") || !strings.Contains(got, "batch_test.go") {
			t.Errorf("the caller recovered %q", got)
		}
	}()
	_ = Each(t.Context(), 3, 2, func(context.Context, int) (int, error) { panic("a bug") }, func(int, int) error { return nil })
}
