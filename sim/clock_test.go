package sim_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/sim"
)

func ExampleClock() {
	clock := sim.NewClock()
	var tick sim.Timer
	tick = clock.NewTimer(func() {
		fmt.Println("tick at", clock.Now())
		tick.Set(clock.Now() + time.Second)
	})
	tick.Set(time.Second)
	clock.At(2*time.Second, func() { fmt.Println("call at", clock.Now()) })
	for clock.Step(2500 * time.Millisecond) {
	}
	fmt.Println("end at", clock.Now())
	// Output:
	// tick at 1s
	// call at 2s
	// tick at 2s
	// end at 2.5s
}

func drain(c *sim.Clock) {
	for c.Step(time.Hour) {
	}
}

func TestEventsComeInTheirDocumentedOrder(t *testing.T) {
	type event struct {
		at          time.Duration
		timer, made int
	}
	rapid.Check(t, func(t *rapid.T) {
		clock := sim.NewClock()
		var got, want []event
		for i := range rapid.IntRange(1, 200).Draw(t, "events") {
			e := event{time.Duration(rapid.IntRange(0, 9).Draw(t, "at")), rapid.IntRange(0, 1).Draw(t, "timer"), i}
			fire := func() { got = append(got, event{clock.Now(), e.timer, e.made}) }
			if e.timer == 0 {
				clock.At(e.at, fire)
				want = append(want, e)
				continue
			}
			timer := clock.NewTimer(fire)
			timer.Set(5)
			if rapid.Bool().Draw(t, "stopped") {
				timer.Set(sim.Never)
			} else {
				timer.Set(e.at)
				want = append(want, e)
			}
		}
		drain(clock)
		slices.SortStableFunc(want, func(a, b event) int { return cmp.Or(cmp.Compare(a.at, b.at), a.timer-b.timer) })
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// log notes the names of events as they fire.
type log []string

func (l *log) note(name string) func() { return func() { *l = append(*l, name) } }

func (l *log) require(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(*l, " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWokenTimersGoFirst(t *testing.T) {
	var l log
	clock := sim.NewClock()
	a, b := clock.NewTimer(l.note("a")), clock.NewTimer(l.note("b"))
	clock.At(1, func() { b.Wake(); a.Wake() })
	clock.At(1, l.note("call"))
	drain(clock)
	l.require(t, "b a call")
}

func TestClosingAScopeDropsOnlyItsEvents(t *testing.T) {
	var l log
	clock := sim.NewClock()
	clock.NewTimer(l.note("timer")).Set(5)
	clock.At(4, l.note("call"))
	scope := clock.NewScope()
	scope.At(1, l.note("early"))
	scope.At(3, l.note("dropped call"))
	scope.NewTimer(l.note("dropped timer")).Set(3)
	woken := scope.NewTimer(l.note("dropped wake"))
	scope.NewTimer(func() {
		woken.Wake()
		scope.Close()
		clock.NewScope().NewTimer(l.note("next")).Set(6)
	}).Set(2)
	drain(clock)
	l.require(t, "early call timer next")
}

func TestPassedKnowsWhichSideOfATieItIsOn(t *testing.T) {
	clock := sim.NewClock()
	before := clock.NewTimer(func() {})
	var after sim.Timer
	var got []time.Duration
	clock.NewTimer(func() { got = append(got, before.Passed(), after.Passed()) }).Set(7)
	after = clock.NewTimer(func() {})
	drain(clock)
	if want := []time.Duration{7, 6}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEventsDoNotAllocate(t *testing.T) {
	clock := sim.NewClock()
	for i := range time.Duration(64) {
		var timer sim.Timer
		var call func()
		woken := clock.NewTimer(func() {})
		timer = clock.NewTimer(func() { timer.Set(clock.Now() + i + 1); woken.Wake() })
		call = func() { clock.After(i+1, call) }
		timer.Set(0)
		call()
	}
	allocs := testing.AllocsPerRun(10, func() {
		for range 1000 {
			clock.Step(sim.Never)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations in 1000 events", allocs)
	}
}
