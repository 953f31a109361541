package loader

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/scenario/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// draft is a scenario's tree while overrides are applied to it. Nodes are
// shared among variants, so a change copies the nodes on its path.
type draft struct {
	root     *yamlfile.Node
	problems *problem.List
	budget   *budget
	// earlier holds, by vertex, each parallelism that an override has replaced.
	earlier map[string][]int
}

func (d *draft) apply(settings []flinkconf.Setting) {
	for _, s := range settings {
		if d.problems.Full() || d.budget.spent() {
			return
		}
		d.root = d.patch(d.root, rootShape, steps(s.Key), s)
	}
}

// patch returns n with s applied at the path below it. A nil node is absent.
func (d *draft) patch(n *yamlfile.Node, sh *shape, path []string, s flinkconf.Setting) *yamlfile.Node {
	switch {
	case len(path) > 0 && sh.item != nil:
		return d.patchItem(n, sh, path, s)
	case len(path) > 0:
		return d.patchField(n, sh, path, s)
	case s.Value.Kind == yamlfile.Null:
		return nil
	case s.Value.Kind == yamlfile.Map && !sh.whole && (sh.fields != nil || sh.id != ""):
		return n // only an empty mapping is left unflattened, and merges nothing
	}
	return s.Value
}

func (d *draft) namesNothing(s flinkconf.Setting, why string) {
	d.problems.Errorf(s.Pos, "%s names nothing: %s", units.Quote(s.Key), why)
}

func (d *draft) patchField(n *yamlfile.Node, sh *shape, path []string, s flinkconf.Setting) *yamlfile.Node {
	name := path[0]
	field := sh.field(name)
	switch {
	case sh.fields == nil:
		d.namesNothing(s, "a single value has no field "+units.Quote(name)+"; end the path before it")
		return n
	case field == nil:
		d.namesNothing(s, "there is no field "+units.Quote(name)+"; "+suggest.Hint(name, sh.names()))
		return n
	}
	mapping := n
	if !n.Is(yamlfile.Map) {
		mapping = &yamlfile.Node{Kind: yamlfile.Map, Pos: s.Pos}
		if n.Is(yamlfile.Scalar) && sh.short != "" {
			mapping = mapping.With(sh.short, n)
		} else if n != nil {
			return n // the decoder says what is wrong with it
		}
	}
	old := mapping.Get(name)
	value := d.patch(old, field, path[1:], s)
	if value == old {
		return n
	}
	d.budget.spend(len(mapping.Entries) / copiesPerValue)
	return d.follow(mapping, sh, name, value).With(name, value)
}

// follow makes the changes to a mapping that go with a new value of its field.
func (d *draft) follow(mapping *yamlfile.Node, sh *shape, name string, value *yamlfile.Node) *yamlfile.Node {
	switch {
	case sh == vertexShape && name == "parallelism":
		vertex := mapping.Get("name").String()
		p, _ := parseInt(mapping.Get(name).String())
		d.earlier[vertex] = append(d.earlier[vertex], max(p, 1))
	case sh != inputShape || value == nil:
	case name == "weights":
		return mapping.With("keys", nil)
	case name == "keys":
		return mapping.With("weights", nil)
	case name == "partition":
		if p, err := parsePartition(value.Text); err == nil && p != model.Hash {
			return mapping.With("weights", nil).With("keys", nil)
		}
	}
	return mapping
}

func itemIDs(list *yamlfile.Node, id string) []string {
	var ids []string
	if list != nil && id != "" {
		for _, item := range list.Items {
			ids = append(ids, item.Get(id).String())
		}
	}
	return ids
}

func (d *draft) patchItem(n *yamlfile.Node, sh *shape, path []string, s flinkconf.Setting) *yamlfile.Node {
	if sh.id == "" && sh.item.field(path[0]) != nil { // failures={at: 20s}
		d.problems.Errorf(s.Pos, "%s: this is a list; put its items in [ ], or name one by its number, from 0", units.Quote(s.Key))
		return n
	}
	if !n.Is(yamlfile.List) || len(n.Items) == 0 {
		d.namesNothing(s, "there is no list with an item "+units.Quote(path[0])+"; set the whole list, in [ ]")
		return n
	}
	d.budget.spend(len(n.Items) / copiesPerValue)
	ids := itemIDs(n, sh.id)
	index, err := strconv.Atoi(path[0])
	switch {
	case slices.Contains(ids, path[0]):
		index = -1
	case err == nil && index >= 0 && index < len(n.Items):
	case sh.id == "":
		d.namesNothing(s, "the list has no item "+units.Quote(path[0])+"; its items count from 0 to "+strconv.Itoa(len(n.Items)-1))
		return n
	default:
		noun := map[string]string{"name": "vertex", "from": "input from"}[sh.id]
		d.namesNothing(s, strings.Join([]string{"there is no", noun, units.Quote(path[0]) + ";", suggest.Hint(path[0], ids)}, " "))
		return n
	}
	list := &yamlfile.Node{Kind: yamlfile.List, Pos: n.Pos}
	for i, item := range n.Items {
		if i == index || index < 0 && ids[i] == path[0] { // a self-join has two inputs of one name
			item = d.patch(item, sh.item, path[1:], s)
		}
		if item != nil {
			list.Items = append(list.Items, item)
		}
	}
	return list
}
