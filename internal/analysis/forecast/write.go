package forecast

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/text/words"
	"github.com/ckptsim/ckptsim/model"
)

// About prints a time ahead with no more digits than a forecast supports.
func About(after model.Millis) string {
	const digits = 2
	switch d := after.Duration(); {
	case d >= 2*day:
		return units.Number(units.Round(d.Hours()/24, digits)) + " days"
	case d >= 2*time.Hour:
		return units.Number(units.Round(d.Hours(), digits)) + " h"
	case d >= 2*time.Minute:
		return units.Number(units.Round(d.Minutes(), digits)) + " min"
	default:
		return units.Number(units.Round(d.Seconds(), digits)) + " s"
	}
}

// Warning is a clause on the [Outlook.First] limit: the claim, and after a colon its grounds and what helps.
func (o *Outlook) Warning(l Limit) string {
	text := fmt.Sprintf("as the state grows, %s in about %s: it gains %s a day, and is then %s", l.Text, About(l.After), units.Size(o.GrowthPerDay), units.Size(l.State))
	if l.TTL >= millis(time.Second) {
		text += "; a TTL of " + About(l.TTL) + " would prevent that, if the job can forget so soon"
	}
	if l.postpone != "" {
		text += "; to postpone it, use " + l.postpone
	}
	if i := slices.IndexFunc(o.Limits, Limit.fatal); i >= 0 && o.Limits[i] != l {
		text += fmt.Sprintf("; in about %s %s", About(o.Limits[i].After), o.Limits[i].Text)
	}
	return text
}

// Sentences tell what is ahead of a job that stays well within the horizon. The Outlook may be nil.
func (o *Outlook) Sentences() (all []string) {
	if o == nil {
		return nil
	}
	if _, harmed := o.First(); o.GrowthPerDay > 0 && !harmed {
		all = append(all, words.Sentence(o.growth()))
	}
	if f := o.Failures; f != nil && f.Share < 1 && f.Lifetime == nil {
		text := fmt.Sprintf("With a failure every %s, a recovery takes %s on average", units.Millis(f.Between), f.Mean())
		if len(o.Points) > 1 {
			text += " over the next " + About(o.Points[len(o.Points)-1].After)
		}
		if f.Endless {
			all = append(all, fmt.Sprintf("%s, which leaves %s of useful work.", text, units.Rate(f.Useful)))
		} else {
			all = append(all, fmt.Sprintf("%s, so the job is behind for %s of the time.", text, units.PercentTo(f.Share, 2)))
		}
	}
	return all
}

// Mean prints the mean recovery.
func (f *Failures) Mean() string {
	if f.CutShort {
		return units.Millis(f.Recovery) + " or more"
	}
	return units.Millis(f.Recovery)
}

func (o *Outlook) growth() string {
	text := "the state gains " + units.Size(o.GrowthPerDay) + " a day"
	if o.levelsOff > 0 {
		text += ", and stops growing in about " + About(millis(o.levelsOff))
	}
	last := o.Points[len(o.Points)-1]
	horizon := fmt.Sprintf("in %s checkpoints take %s", About(last.After), units.Millis(last.Duration))
	clauses := []string{text}
	for _, l := range o.Limits {
		clauses = append(clauses, fmt.Sprintf("in about %s %s", About(l.After), l.Text))
	}
	sooner := sort.Search(len(o.Limits), func(i int) bool { return o.Limits[i].After > last.After })
	clauses = slices.Insert(clauses, 1+sooner, horizon)
	return strings.Join(clauses, "; ")
}

// Table has the points of a job whose state grows. It is nil for any other, and for a nil Outlook.
func (o *Outlook) Table() *layout.Table {
	if o == nil || len(o.Points) < 2 {
		return nil
	}
	t := layout.New(layout.Left("Forecast"), layout.Right("State"), layout.Right("Duration, p90"), layout.Right("Size, p90"))
	recovers := o.Points[0].Recovery != nil
	if recovers {
		t.Columns = append(t.Columns, layout.Right("Recovery, a task fails"))
	}
	for _, p := range o.Points {
		cells := []string{"in " + About(max(p.After, o.firstAfter)), units.Size(p.State), units.Millis(p.Duration), units.Size(p.Size)}
		if max(p.After, o.firstAfter) == 0 {
			cells[0] = "now"
		}
		if p.Recovery != nil {
			cells = append(cells, units.Millis(*p.Recovery))
		} else if recovers {
			cells = append(cells, layout.None)
		}
		t.Row(cells...)
	}
	return t
}
