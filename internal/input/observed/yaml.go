package observed

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
)

// A scenario has room for about so many lines of checkpoints, and of each other list.
const checkpointLines, eventLines = 120, 30

// YAML is the field `observed` of a scenario, after an empty line. It is empty for a nil
// history, or one that holds nothing.
func (h *History) YAML() string {
	if h == nil || len(h.Checkpoints)+len(h.Restarts)+len(h.Untriggered) == 0 && h.Completed+h.Failed == 0 && h.State != Failed {
		return ""
	}
	short := *h
	short.Thin(checkpointLines, eventLines)

	var top pairs
	top.add("state", string(h.State), h.State != "")
	top.add("failed-by", string(h.FailedBy), h.FailedBy != "")
	top.time("until", h.Until)
	top.duration("interval", h.Interval)
	top.duration("timeout", h.Timeout)
	top.add("in-jobmanager", "true", h.InJobManager)
	top.count("completed", h.Completed)
	top.count("failed", h.Failed)

	var b strings.Builder
	b.WriteString("\n# What the real job did. Every verdict puts it first, so import again once the job is mended.\nobserved:\n")
	for _, pair := range top {
		fmt.Fprintf(&b, "  %s\n", pair)
	}
	writeList(&b, "checkpoints", short.Checkpoints)
	writeList(&b, "restarts", short.Restarts)
	writeList(&b, "untriggered", short.Untriggered)
	return b.String()
}

func writeList[T interface{ pairs() pairs }](b *strings.Builder, key string, items []T) {
	if len(items) > 0 {
		fmt.Fprintf(b, "  %s:\n", key)
	}
	for _, item := range items {
		fmt.Fprintf(b, "    - {%s}\n", strings.Join(item.pairs(), ", "))
	}
}

func (c Checkpoint) pairs() (p pairs) {
	p.add("id", strconv.FormatInt(c.ID, 10), true)
	p.time("at", c.At)
	p.duration("took", c.Duration)
	p.add("size", units.ExactSize(c.Size), c.Size > 0)
	p.add("failed", string(c.Failure), c.Failure != "")
	p.add("in-progress", "true", c.InProgress)
	p.add("savepoint", "true", c.Savepoint)
	p.count("more", c.More)
	return p
}

func (e Event) pairs() (p pairs) {
	p.time("at", e.At)
	p.add("cause", string(e.Cause), true)
	p.add("exception", strconv.Quote(e.Exception), e.Exception != "")
	p.duration("down", e.Down)
	p.count("more", e.More)
	return p
}

// pairs are the keys of a mapping with their values. What is not known is left out.
type pairs []string

func (p *pairs) add(key, value string, known bool) {
	if known {
		*p = append(*p, key+": "+value)
	}
}

func (p *pairs) time(key string, t Time)              { p.add(key, strconv.Quote(t.Exact()), TimeOf(t) > 0) }
func (p *pairs) duration(key string, d time.Duration) { p.add(key, units.ExactDuration(d), d > 0) }
func (p *pairs) count(key string, n int64)            { p.add(key, strconv.FormatInt(n, 10), n > 0) }
