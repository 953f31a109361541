package loader

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// draft is a scenario's tree while overrides are applied to it. Nodes are
// shared among variants, so a change copies the nodes on its path.
type draft struct {
	root     *yamlfile.Node
	problems *problem.List
	budget   *budget
	// written is root before any override. The next two are parallelism.default and
	// pipeline.max-parallelism in the scenario's own config, or 0 if it lacks them.
	written                              *yamlfile.Node
	writtenParallelism, writtenKeyGroups int
	// redeployed is the scenario's default parallelism, if a deployed file gives the job another, or else 0.
	redeployed int
	// replacedParallelisms holds, by vertex name, each parallelism that an override has replaced.
	replacedParallelisms map[string][]int
}

func (d *draft) apply(settings []flinkconf.Setting) {
	for _, s := range settings {
		if d.problems.Full() || d.budget.spent() {
			return
		}
		d.root = d.patch(d.root, scenarioForm, steps(s.Key), s)
	}
}

// patch returns n with s applied at the path below it. A nil node is absent.
func (d *draft) patch(n *yamlfile.Node, f *form, path []string, s flinkconf.Setting) *yamlfile.Node {
	switch {
	case len(path) > 0 && f.item != nil:
		return d.patchItem(n, f, path, s)
	case len(path) > 0 && f.anyKey:
		key := strings.Join(path, ".") // such a key may have dots of its own
		return d.patchField(n, &form{fields: []field{{key: key, form: text}}}, []string{key}, s)
	case len(path) > 0:
		return d.patchField(n, f, path, s)
	case s.Value.Kind == yamlfile.Null:
		return nil
	case s.Value.Kind == yamlfile.Map && !f.whole && (f.fields != nil || f.anyKey || f.id != ""):
		return n // this mapping is empty, as any other was flattened into paths; merging it changes nothing
	}
	return s.Value
}

func (d *draft) namesNothing(s flinkconf.Setting, why string) {
	d.problems.Errorf(s.Pos, "%s names nothing: %s", units.Quote(s.Key), why)
}

func (d *draft) patchField(n *yamlfile.Node, f *form, path []string, s flinkconf.Setting) *yamlfile.Node {
	name := path[0]
	field := f.field(name)
	switch {
	case f.fields == nil:
		d.namesNothing(s, "a single value has no field "+units.Quote(name)+"; end the path before it")
		return n
	case field == nil:
		d.namesNothing(s, "there is no field "+units.Quote(name)+"; "+suggest.Hint(name, f.keys()))
		return n
	}
	mapping := n
	if !n.Is(yamlfile.Map) {
		mapping = &yamlfile.Node{Kind: yamlfile.Map, Pos: s.Pos}
		if n.Is(yamlfile.Scalar) && f.short != "" {
			mapping = mapping.With(f.short, n)
		} else if n != nil {
			return n // the decoder says what is wrong with it
		}
	}
	old := mapping.Get(name)
	value := d.patch(old, field.form, path[1:], s)
	if value == old {
		return n
	}
	d.budget.spend(len(mapping.Entries) / copiesPerValue)
	if field.onOverride != nil {
		mapping = field.onOverride(d, mapping, value)
	}
	return mapping.With(name, value)
}

// ItemName returns the step by which a path names an item of the list at listPath:
// a vertex's name, an input's from, or else the item's number.
func ItemName(listPath string, item *yamlfile.Node, index int) string {
	id := ""
	if list := scenarioForm.at(steps(listPath)); list != nil {
		id = list.id
	}
	return itemName(item, id, index)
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

// everyItem is the step of a path that names all items of a list, as in vertices.*.parallelism.
const everyItem = "*"

func (d *draft) patchItem(n *yamlfile.Node, f *form, path []string, s flinkconf.Setting) *yamlfile.Node {
	if f.id == "" && f.item.field(path[0]) != nil { // a mapping where a list belongs, as in failures={at: 20s}
		d.problems.Errorf(s.Pos, "%s: this is a list; put its items in [ ], or name one by its number, from 0", units.Quote(s.Key))
		return n
	}
	if !n.Is(yamlfile.List) || len(n.Items) == 0 {
		d.namesNothing(s, "there is no list with an item "+units.Quote(path[0])+"; set the whole list, in [ ]")
		return n
	}
	d.budget.spend(len(n.Items) / copiesPerValue)
	ids := itemIDs(n, f.id)
	index, err := strconv.Atoi(path[0])
	switch {
	case slices.Contains(ids, path[0]) || path[0] == everyItem:
		index = -1
	case err == nil && index >= 0 && index < len(n.Items):
	case f.id == "":
		d.namesNothing(s, "the list has no item "+units.Quote(path[0])+"; its items count from 0 to "+strconv.Itoa(len(n.Items)-1))
		return n
	default:
		d.namesNothing(s, "there is no "+f.noun+" "+units.Quote(path[0])+"; "+suggest.Hint(path[0], ids))
		return n
	}
	list := &yamlfile.Node{Kind: yamlfile.List, Pos: n.Pos}
	for i, item := range n.Items {
		if i == index || path[0] == everyItem || index < 0 && ids[i] == path[0] { // a self-join has two inputs of one name
			item = d.patch(item, f.item, path[1:], s)
		}
		if item != nil {
			list.Items = append(list.Items, item)
		}
	}
	return list
}
