package loader

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// decoder turns a finished draft into a job, by the table in fields.go. It checks
// only how values are written. [model.Job.Validate] checks what they may be, and
// the decoder finds the line of each problem that it reports.
type decoder struct {
	draft
	job    *model.Job    // as far as it is decoded
	vertex *model.Vertex // the one being decoded
	config *flinkconf.Config
	// policies are the program's own, beside Flink's.
	policies []barrier.Spec

	// Both maps are by the model's name for a field, such as Vertices[1].Cost.
	places map[string]place
	faulty map[string]bool // an error was reported, so the field gets no second one
}

// place is a value of the file, which may be absent.
type place struct {
	node   *yamlfile.Node
	pos    problem.Pos // of its key; if that is absent, of the mapping that lacks it
	path   string      // as an override names it: vertices.count.cost
	field  string      // as the model names it: Vertices[1].Cost
	parent *place      // the mapping whose key it is
}

func join(parent, child string) string {
	if parent == "" {
		return child
	}
	return parent + "." + child
}

// fields decodes the keys of the mapping at p into a struct of the model.
func (d *decoder) fields(p place, fields []field, into reflect.Value) {
	for _, f := range fields {
		_, present := p.node.Entry(f.key)
		if f.sets == "" || !present && f.required == "" {
			continue
		}
		if child := d.child(&p, f.key, f.sets); child.node != nil {
			f.form.decode(d, child, into.FieldByName(f.sets))
		} else if f.required != "" {
			d.fail(child, "is missing; add `%s: %s`", f.key, f.required)
		}
	}
}

// child returns the place of a mapping's key, which sets that field of the model.
func (d *decoder) child(parent *place, key, field string) place {
	p := place{node: parent.node.Get(key), pos: parent.pos, path: join(parent.path, key), field: join(parent.field, field), parent: parent}
	if e, ok := parent.node.Entry(key); ok {
		p.pos = e.Pos
		d.places[p.field] = p
	}
	return p
}

// maxItems lets a list have a value for each subtask at Flink's greatest parallelism.
const maxItems = 1 << 15

// items returns the places of a list's items. Paths name them by their key id, if any.
func (d *decoder) items(list place, id string) []place {
	if !list.node.Expect(yamlfile.List, list.path, d.problems) {
		d.faulty[list.field] = true
		return nil
	}
	if n := len(list.node.Items); n > maxItems {
		d.fail(list, "the list has %d items, which is past the limit of 32,768", n)
		return nil
	}
	items := make([]place, len(list.node.Items))
	for i, n := range list.node.Items {
		items[i] = place{node: n, pos: n.Pos, path: join(list.path, itemName(n, id, i)), field: itemField(list, i)}
		if n.Kind != yamlfile.Scalar {
			d.places[items[i].field] = items[i]
		}
	}
	return items
}

// itemName is the step by which a path names an item: the value of its key id, or else its number.
func itemName(item *yamlfile.Node, id string, index int) string {
	const longest = 100 // the name is repeated in every message about the item
	if name := item.Get(id).String(); name != "" && len(name) <= longest {
		return name
	}
	return strconv.Itoa(index)
}

func itemField(list place, index int) string { return list.field + "[" + strconv.Itoa(index) + "]" }

func (d *decoder) hasFaultyItem(list place) bool {
	for i := range list.node.Items {
		if d.faulty[itemField(list, i)] {
			return true
		}
	}
	return false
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
func (d *decoder) validate(config *flinkconf.Config, file problem.Pos) {
	var all interface{ Unwrap() []error }
	if !errors.As(d.job.Validate(), &all) {
		return
	}
	for _, err := range all.Unwrap() {
		var fault interface {
			Field() string
			Problem() string
		}
		if !errors.As(err, &fault) {
			d.problems.Errorf(file, "%v", err)
		} else if p, reported := d.locate(fault.Field(), config, file); !reported {
			d.problems.Errorf(p.pos, "%s: %s", p.path, fault.Problem())
		}
	}
}

// locate finds the place that set a field of the model or, failing that, the
// nearest one that contains it. It also tells whether the field, or one that
// contains it, already has an error.
func (d *decoder) locate(field string, config *flinkconf.Config, file problem.Pos) (p place, reported bool) {
	if s, ok := config.Origin(field); ok {
		if s.Value == nil {
			return place{pos: file, path: s.Key + ", at its default"}, false
		}
		return place{pos: s.Pos, path: s.Key}, false
	}
	p = place{pos: file, path: strings.ToLower(field)}
	for found := false; field != ""; field = enclosingField(field) {
		if d.faulty[field] {
			return p, true
		}
		if around, ok := d.places[field]; ok && !found {
			p, found = around, true
		}
	}
	return p, false
}

// enclosingField turns Vertices[1].Cost into Vertices[1], that into Vertices, and that into "".
func enclosingField(field string) string { return field[:max(strings.LastIndexAny(field, ".["), 0)] }
