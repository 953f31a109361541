package jmlog

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/observed"
)

const dated = "2006-01-02 15:04:05,000"

func inZone(log, layout string, zone time.Duration) string {
	return rewritten(log, func(r record) string {
		return fmt.Sprintf("%s %s x [] - %s\n%s", r.at.Add(zone).Format(layout), r.level, r.message, r.trace)
	})
}

// crashes has a restart at each of some seconds, and no trigger that would tell its zone.
func crashes(seconds ...int) (log string) {
	for _, s := range seconds {
		log += line(s, "Job a (JOB) switched from state RUNNING to RESTARTING.") + line(s+1, "Job a (JOB) switched from state RESTARTING to RUNNING.")
	}
	return log
}

func TestAFileWithNoTriggerTakesTheZoneOfAnother(t *testing.T) {
	older, newer := checkpoint(0, 1), crashes(20, 30)
	want := read(t, older, newer)
	older, newer = inZone(older, dated, -8*time.Hour), inZone(newer, dated, -8*time.Hour)
	for _, files := range [][]string{{older, newer}, {newer, older}} {
		if got := read(t, files...); !reflect.DeepEqual(got, want) {
			t.Errorf("got %s\nwant %s", got[0].YAML(), want[0].YAML())
		}
	}
}

func TestALogInLocalTimeIsSetByTheCluster(t *testing.T) {
	// The cluster lists the last two restarts, by the clock of the task that failed.
	cluster := func() *observed.History {
		return &observed.History{ID: id, State: observed.Running, Until: start + 2_000_000, Restarts: []observed.Event{
			{At: start + 1_000_000 - 40, Cause: observed.Exception}, {At: start + 1_013_000 - 40, Cause: observed.Exception},
		}}
	}
	log := crashes(100, 1000, 1013) // the first is a quarter of an hour before the second
	for _, form := range []string{log, inZone(log, dated, 330*time.Minute), inZone(log, dated, -8*time.Hour), inZone(log, "15:04:05,000", time.Hour)} {
		for _, both := range [][]*observed.History{{cluster(), read(t, form)[0]}, {read(t, form)[0], cluster()}} {
			h := observed.Join(both...)[0]
			if len(h.Restarts) != 3 || h.Restarts[0].At != start+100_000 || h.Until != cluster().Until || h.LocalTime {
				first, _, _ := strings.Cut(form, "INFO")
				t.Errorf("from %s: got %s", first, h.YAML())
			}
		}
	}

	// Nothing tells the zone of a log of other restarts. It must not move the end of the history.
	h := observed.Join(cluster(), read(t, inZone(crashes(7), dated, 8*time.Hour))[0])[0]
	if len(h.Restarts) != 3 || h.Until != cluster().Until {
		t.Errorf("got %s", h.YAML())
	}
}
