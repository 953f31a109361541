package jmlog

import (
	"bytes"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/observed"
)

const day = 24 * time.Hour

// stamp is the time that a line shows, in whatever zone the logger had.
type stamp struct {
	known bool
	epoch bool // it is a number since 1970, which has no zone
	// date is its midnight. It is 0 if the line has none, or one such as 01/02/26 that can be read in several ways.
	date  observed.Time
	ofDay time.Duration
}

// dateLayouts are those that cannot be misread. Any separator is taken for a dash.
var dateLayouts = []string{"2006-01-02", "02-Jan-2006"}

// epochKeys are those under which JSON layouts give a number since 1970, each with its unit.
var epochKeys = []struct {
	key  string
	unit time.Duration
}{{`"timeMillis":`, time.Millisecond}, {`"epochSecond":`, time.Second}, {`"timestamp":`, time.Millisecond}}

// stampOf finds a line's first HH:MM:SS, and the date in front of it.
func stampOf(line []byte) stamp {
	if s := epochStamp(line); s.known {
		return s
	}
	for at := 0; at+len(time.TimeOnly) <= len(line); at++ {
		text := line[at:]
		if text[2] != ':' || text[5] != ':' || at > 0 && isDigit(line[at-1]) {
			continue
		}
		t, err := time.Parse(time.TimeOnly, string(text[:len(time.TimeOnly)]))
		if err != nil {
			continue
		}
		s := stamp{known: true, date: dateBefore(line[:max(0, at-1)]), ofDay: t.Sub(t.Truncate(day))}
		if rest := text[len(time.TimeOnly):]; len(rest) > 3 && (rest[0] == ',' || rest[0] == '.') {
			millis, _ := number(rest[1:4])
			s.ofDay += time.Duration(millis) * time.Millisecond
		}
		return s
	}
	return stamp{}
}

func epochStamp(line []byte) stamp {
	const millisDigits = 13
	at := func(n int64) stamp {
		return stamp{known: observed.TimeOf(n) > 0, epoch: true, date: observed.TimeOf(n)}
	}
	if digits := leadingDigits(line); len(digits) == millisDigits {
		n, _ := number(digits)
		return at(n)
	}
	if bytes.IndexByte(line, '"') < 0 {
		return stamp{}
	}
	for _, e := range epochKeys {
		if _, rest, ok := bytes.Cut(line, []byte(e.key)); ok {
			if n, ok := number(leadingDigits(bytes.TrimLeft(rest, " "))); ok {
				return at(n * e.unit.Milliseconds())
			}
		}
	}
	return stamp{}
}

func leadingDigits(text []byte) []byte {
	return text[:len(text)-len(bytes.TrimLeft(text, "0123456789"))]
}

func dateBefore(text []byte) observed.Time {
	for _, layout := range dateLayouts {
		if len(text) < len(layout) {
			continue
		}
		date := bytes.Clone(text[len(text)-len(layout):])
		for i, c := range date {
			if c == '/' || c == '.' || c == ' ' {
				date[i] = '-'
			}
		}
		if t, err := time.Parse(layout, string(date)); err == nil {
			return observed.TimeOf(t.UnixMilli())
		}
	}
	return 0
}

// clock turns stamps into true times. A trigger's line has both its stamp and Flink's own
// timestamp, and the difference gives the zone, and the date if there is none.
// Entries wait until their file has such a line. A file with none, as from a crash loop, takes
// the zone of another file. If no file has one, the entries keep their stamps and are local.
type clock struct {
	enter func(*entry)

	// These are about the file being read.
	shown  observed.Time // the last stamp
	offset time.Duration // from a stamp to the true time
	isSet  bool

	zone    *time.Duration // the last offset that any file's dates have given
	waiting []*entry
	earlier int // how many of those that wait are from earlier files
}

const mostWaiting = 50_000

func (c *clock) startFile() {
	c.shown, c.isSet, c.earlier = 0, false, len(c.waiting)
	c.waiting = append(c.waiting, &entry{kind: fileStarts})
}

func (c *clock) endFile() {
	if c.zone != nil {
		c.flush()
	}
}

func (c *clock) place(e *entry) {
	c.advance(e.stamp)
	if e.at = c.shown; e.trigger > 0 {
		const delay = time.Minute // the line is written a little after the trigger
		c.offset = e.trigger.Sub(c.shown)
		if zone := c.offset.Round(observed.ZoneStep); e.stamp.known && (c.offset-zone).Abs() < delay {
			if c.offset = zone; e.stamp.date > 0 && !e.stamp.epoch {
				c.zone = &zone
			}
		}
		c.isSet = true
	}
	if c.waiting = append(c.waiting, e); c.isSet || len(c.waiting) >= mostWaiting {
		c.flush()
	}
}

func (c *clock) advance(s stamp) {
	switch {
	case !s.known:
		c.shown++ // only the order is known
	case s.date > 0:
		c.shown = s.date.Add(s.ofDay)
	default:
		next := (c.shown - c.shown%observed.Time(day.Milliseconds())).Add(s.ofDay)
		if c.shown.Sub(next) > day/2 { // midnight has passed
			next = next.Add(day)
		} else if next.Sub(c.shown) > day-time.Minute && c.shown > 0 { // a thread has logged late, across midnight
			next = next.Add(-day)
		}
		c.shown = next
	}
}

func (c *clock) flush() {
	for i, e := range c.waiting {
		switch {
		case c.isSet && i >= c.earlier:
			e.at = observed.TimeOf(e.at.Add(c.offset))
		case e.stamp.epoch:
		case c.zone != nil && e.stamp.date > 0:
			e.at = observed.TimeOf(e.at.Add(*c.zone))
		default:
			e.local = true
		}
		c.enter(e)
	}
	c.waiting, c.earlier = c.waiting[:0], 0
}
