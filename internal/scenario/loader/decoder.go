package loader

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/scenario/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// decoder turns a finished draft into a job. It checks how values are written;
// what they may be is for [model.Job.Validate], whose problems it gives lines.
type decoder struct {
	draft
	places map[string]place // by field of the job
	faulty map[string]bool  // fields that have had their error
}

// place is a value of the file, which may be absent.
type place struct {
	node  *yamlfile.Node
	pos   problem.Pos // of its key, or else of what lacks it
	path  string      // as an override names it: vertices.count.cost
	field string      // as the model names it: Vertices[1].Cost
}

func join(parent, child string) string {
	if parent == "" {
		return child
	}
	return parent + "." + child
}

// child returns a key of a mapping, which sets that field of the job.
func (d *decoder) child(parent place, key, field string) place {
	p := place{parent.node.Get(key), parent.pos, join(parent.path, key), join(parent.field, field)}
	if e, ok := parent.node.Entry(key); ok {
		p.pos = e.Pos
		d.places[p.field] = p
	}
	return p
}

// required is child for a key without a default.
func (d *decoder) required(parent place, key, field, example string) place {
	p := d.child(parent, key, field)
	if p.node == nil {
		d.fail(p, "is missing; add `%s: %s`", key, example)
	}
	return p
}

// maxItems lets a list have a value for each subtask at Flink's greatest parallelism.
const maxItems = 1 << 15

// items returns the items of a list. Paths name them by their field id, if any.
func (d *decoder) items(list place, id string) []place {
	if !list.node.Expect(yamlfile.List, list.path, d.problems) {
		d.faulty[list.field] = list.node != nil || d.faulty[list.field]
		return nil
	}
	if n := len(list.node.Items); n > maxItems {
		d.fail(list, "the list has %d items, which is past the limit of 32,768", n)
		return nil
	}
	items := make([]place, len(list.node.Items))
	for i, n := range list.node.Items {
		index := strconv.Itoa(i)
		name := n.Get(id).String()
		if name == "" || len(name) > 100 {
			name = index
		}
		items[i] = place{n, n.Pos, join(list.path, name), list.field + "[" + index + "]"}
		if n.Kind != yamlfile.Scalar {
			d.places[items[i].field] = items[i]
		}
	}
	return items
}

// mapping reports whether p is a mapping, and refuses its unknown fields.
func (d *decoder) mapping(p place, sh *shape) bool {
	ok := p.node.Mapping(p.path, sh.names(), d.problems)
	if !ok && p.node != nil {
		d.faulty[p.field] = true
	}
	return ok
}

func (d *decoder) fail(p place, format string, args ...any) {
	d.problems.Errorf(p.pos, "%s: %s", p.path, fmt.Sprintf(format, args...))
	d.faulty[p.field] = true
}

// read sets *into and returns true, unless p is absent or faulty.
func read[T any](d *decoder, p place, parse func(string) (T, error), into *T) bool {
	value, ok := yamlfile.Parse(p.node, p.path, parse, d.problems)
	if ok {
		*into = value
	} else if p.node != nil {
		d.faulty[p.field] = true
	}
	return ok
}

// validate reports the model's problems at the lines that caused them.
func (d *decoder) validate(job model.Job, config *flinkconf.Config, file problem.Pos) {
	var all interface{ Unwrap() []error }
	if !errors.As(job.Validate(), &all) {
		return
	}
	for _, err := range all.Unwrap() {
		var fault interface {
			Field() string
			Problem() string
		}
		if !errors.As(err, &fault) {
			d.problems.Errorf(file, "%v", err)
		} else if p, fresh := d.locate(fault.Field(), config, file); fresh {
			d.problems.Errorf(p.pos, "%s: %s", p.path, fault.Problem())
		}
	}
}

// locate finds the nearest place around a field, and whether it has had no error yet.
func (d *decoder) locate(field string, config *flinkconf.Config, file problem.Pos) (p place, fresh bool) {
	if s, ok := config.Origin(field); ok {
		if s.Value == nil {
			return place{pos: file, path: s.Key + ", at its default"}, true
		}
		return place{pos: s.Pos, path: s.Key}, true
	}
	p = place{pos: file, path: strings.ToLower(field)}
	for found := false; field != ""; field = field[:max(strings.LastIndexAny(field, ".["), 0)] {
		if d.faulty[field] {
			return p, false
		}
		if around, ok := d.places[field]; ok && !found {
			p, found = around, true
		}
	}
	return p, true
}

func parseText(text string) (string, error) { return text, nil }

func parseInt(text string) (int, error) {
	n, err := units.ParseCount(text)
	return int(min(n, math.MaxInt)), err
}

// oneOf returns a parser for words, in any letter case.
func oneOf[T ~string](noun string, words ...T) func(string) (T, error) {
	names := make([]string, len(words))
	for i, word := range words {
		names[i] = string(word)
	}
	return func(text string) (T, error) {
		if word, ok := suggest.Within(strings.TrimSpace(text), names, 0); ok {
			return T(word), nil
		}
		return "", fmt.Errorf("%s is not a known %s; %s", units.Quote(text), noun, suggest.Hint(text, names))
	}
}

var (
	parsePartition    = oneOf("partitioner", model.Hash, model.Rebalance, model.Shuffle, model.Rescale, model.Forward, model.Broadcast, model.Global)
	parseDistribution = oneOf("distribution", model.Constant, model.Exponential)
)

func isUnlimited(text string) bool { return strings.EqualFold(strings.TrimSpace(text), "unlimited") }

// parseLimit reads a bandwidth, of which the model's 0 is "unlimited".
func parseLimit(text string) (model.BytesPerSecond, error) {
	if isUnlimited(text) {
		return 0, nil
	}
	b, err := units.ParseBandwidth[model.BytesPerSecond](text)
	if err == nil && b == 0 {
		err = errors.New("a bandwidth of 0 would move nothing; write one such as 100mb/s, or unlimited")
	}
	return b, err
}
