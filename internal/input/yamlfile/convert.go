package yamlfile

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

const (
	maxDepth = 64
	// maxExpansion bounds what aliases add to a file, in nodes and bytes of text.
	maxExpansion = 2 * MaxSize
)

// converter turns the library's nodes into ours, and refuses what the library
// lets through: repeated keys, and aliases that explode or refer to themselves.
type converter struct {
	start    problem.Pos
	problems *problem.List
	anchors  map[*yaml.Node]*anchor
	weight   int // nodes plus bytes of text so far, with aliases written out
	expanded int // the part of weight that aliases added
	stopped  bool
}

// anchor is a node that aliases may refer to. It is noted only once the node is
// complete, so an alias inside its own anchor finds none.
type anchor struct {
	node   *Node
	weight int
}

func (c *converter) pos(line int) problem.Pos {
	if c.start.Line == 0 {
		return c.start
	}
	return problem.Pos{File: c.start.File, Line: c.start.Line + line - 1}
}

func (c *converter) stop(y *yaml.Node, message string) *Node {
	if !c.stopped {
		c.problems.Errorf(c.pos(y.Line), "%s", message)
	}
	c.stopped = true
	return &Node{}
}

func (c *converter) convert(y *yaml.Node, depth int) *Node {
	switch {
	case c.stopped || depth > maxDepth:
		return c.stop(y, "the nesting is deeper than the limit of 64 levels")
	case y.Kind == yaml.AliasNode:
		return c.alias(y)
	case y.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(y.ShortTag(), "!!"):
		c.problems.Errorf(c.pos(y.Line), "the YAML tag %s means nothing here; remove it, or put the value in quotes", units.Quote(y.Tag))
	}
	before := c.weight
	c.weight += 1 + len(y.Value)
	n := &Node{Pos: c.pos(y.Line)}
	switch {
	case y.Kind == yaml.MappingNode:
		n.Kind, n.Entries = Map, c.entries(y, depth)
	case y.Kind == yaml.SequenceNode:
		n.Kind = List
		for _, item := range y.Content {
			n.Items = append(n.Items, c.convert(item, depth+1))
		}
	case y.ShortTag() != "!!null":
		n.Kind, n.Text, n.Plain = Scalar, y.Value, y.Style == 0
	}
	if y.Anchor != "" {
		c.anchors[y] = &anchor{node: n, weight: c.weight - before}
	}
	return n
}

func (c *converter) alias(y *yaml.Node) *Node {
	a := c.anchors[y.Alias]
	if a == nil {
		return c.stop(y, "this alias is inside its own anchor, which makes a cycle; write the value out")
	}
	c.weight += a.weight
	if c.expanded += a.weight; c.expanded > maxExpansion {
		return c.stop(y, "the aliases expand the file past the limit of 2 MiB; use fewer aliases inside anchors")
	}
	return a.node
}

// entries applies merge keys (<<), under which a mapping's own keys win.
func (c *converter) entries(y *yaml.Node, depth int) []Entry {
	var own, merged []Entry
	first := map[string]problem.Pos{}
	for i := 0; i+1 < len(y.Content) && !c.stopped; i += 2 {
		k := y.Content[i]
		key, value := c.convert(k, depth+1), c.convert(y.Content[i+1], depth+1)
		e := Entry{Key: key.Text, Pos: c.pos(k.Line), Value: value}
		e.Comment = strings.Trim(cmp.Or(y.Content[i+1].LineComment, k.LineComment), "# \t")
		if key.Kind == Null {
			e.Key = k.Value
		}
		at, repeated := first[e.Key]
		switch {
		case c.stopped:
		case key.Kind == List || key.Kind == Map:
			c.problems.Errorf(e.Pos, "a key must be text, not %s; if this is a template, render it first", key.Kind)
		case e.Key == "<<" && key.Plain:
			merged = append(merged, c.merge(value)...)
		case repeated:
			c.problems.Errorf(e.Pos, "duplicate key %s, already at %s; keep one, or merge the two", units.Quote(e.Key), at)
		default:
			first[e.Key] = e.Pos
			own = append(own, e)
		}
	}
	var inherited []Entry
	for _, e := range merged {
		if _, taken := first[e.Key]; !taken {
			first[e.Key] = e.Pos
			e.Merged = true
			inherited = append(inherited, e)
		}
	}
	return append(inherited, own...)
}

func (c *converter) merge(value *Node) []Entry {
	sources := []*Node{value}
	if value.Kind == List {
		sources = value.Items
	}
	var entries []Entry
	for _, source := range sources {
		source.Expect(Map, "<<", c.problems)
		entries = append(entries, source.Entries...)
	}
	return entries
}
