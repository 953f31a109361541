// Package yamlfile reads the YAML that users write, strictly, into a tree that
// knows its lines. Scalars stay text, so 1.20 is not 1.2 and 010 is not 8.
//
//	var problems problem.List
//	root := yamlfile.Read("lab.yaml", data, &problems) // nil if it cannot be read
//	if yamlfile.CheckFormat(root, 1, &problems) && root.Mapping("a lab", []string{"format", "time"}, &problems) {
//		time, ok := yamlfile.Parse(root.Get("time"), "time", units.ParseDuration, &problems)
//	}
//	return problems.Err()
package yamlfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Kind is the kind of a [Node].
type Kind int

// The kinds of node.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"nothing", "a single value", "a list", "a mapping"}[k]
}

// Node is a YAML value. Aliases share nodes, so a Node is never changed: see
// [Node.With]. A nil *Node is an absent value.
type Node struct {
	Kind    Kind
	Pos     problem.Pos
	Text    string  // of a Scalar
	Plain   bool    // the Scalar has no quotes
	Items   []*Node // of a List
	Entries []Entry // of a Map, in file order, with distinct keys
}

// Entry is a key of a mapping, and its value.
type Entry struct {
	Key    string
	Pos    problem.Pos
	Value  *Node
	Merged bool // it came through a merge key, <<
	// Comment is the text after the # on the line of the key, or of the end of its value.
	Comment string
}

// Is reports whether n is present and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Entry finds a key, whose value may be Null.
func (n *Node) Entry(key string) (Entry, bool) {
	if n != nil {
		for _, e := range n.Entries {
			if e.Key == key {
				return e, true
			}
		}
	}
	return Entry{}, false
}

// Get returns a key's value, or nil if it is absent or null, or n is no mapping.
func (n *Node) Get(key string) *Node {
	if e, ok := n.Entry(key); ok && e.Value.Kind != Null {
		return e.Value
	}
	return nil
}

// String returns a Scalar's text, and "" for anything else.
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// OneLine writes the value as YAML on one line, as a flag takes it.
func (n *Node) OneLine() string {
	var parts []string
	switch {
	case n.Kind == Null:
		return "null"
	case n.Kind == List:
		for _, item := range n.Items {
			parts = append(parts, item.OneLine())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case n.Kind == Map:
		for _, e := range n.Entries {
			parts = append(parts, e.Key+": "+e.Value.OneLine())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case n.Plain && !strings.ContainsAny(n.Text, ",[]{}\n"):
		return n.Text
	}
	return strconv.Quote(n.Text)
}

// With returns a copy of the mapping n in which key has the value, or, for nil, is absent.
func (n *Node) With(key string, value *Node) *Node {
	c := *n
	c.Entries = slices.DeleteFunc(slices.Clone(n.Entries), func(e Entry) bool { return e.Key == key })
	if value != nil {
		c.Entries = append(c.Entries, Entry{Key: key, Pos: value.Pos, Value: value})
	}
	return &c
}

// Size counts the nodes of the tree, with its aliases written out.
func (n *Node) Size() int {
	if n == nil {
		return 0
	}
	size := 1
	for _, item := range n.Items {
		size += item.Size()
	}
	for _, e := range n.Entries {
		size += e.Value.Size()
	}
	return size
}

// Expect reports whether n is of that kind. Another kind is an error; nil is not.
func (n *Node) Expect(kind Kind, what string, problems *problem.List) bool {
	switch {
	case n == nil:
		return false
	case n.Kind == Scalar && kind != Scalar:
		problems.Errorf(n.Pos, "%s: expected %s, found %s; %s", what, kind, units.Quote(n.Text), shapeHint(kind))
	case n.Kind != kind:
		problems.Errorf(n.Pos, "%s: expected %s, found %s; %s", what, kind, n.Kind, shapeHint(kind))
	}
	return n.Kind == kind
}

func shapeHint(kind Kind) string {
	switch kind {
	case List:
		return "start each item with `- `, or write [a, b]"
	case Map:
		return "write `key: value` pairs, with a space after each colon"
	default:
		return "write one value, in quotes if it is text with brackets or a colon"
	}
}

// Mapping reports whether n is a mapping, and makes an error of each key that is
// not among the fields.
func (n *Node) Mapping(what string, fields []string, problems *problem.List) bool {
	if !n.Expect(Map, what, problems) {
		return false
	}
	for _, e := range n.Entries {
		if !slices.Contains(fields, e.Key) && !problems.Full() {
			problems.Errorf(e.Pos, "%s: unknown field %s; %s", what, units.Quote(e.Key), fieldHint(e, fields))
		}
	}
	return true
}

// fieldHint explains an unknown key. Between braces, YAML reads a:1 as a key with
// no value, and 1,000 as a value of 1 followed by a key 000.
func fieldHint(e Entry, fields []string) string {
	switch {
	case e.Value.Kind == Null && strings.ContainsAny(e.Key, ":="):
		return "write `key: value`, with a space after the colon"
	case e.Value.Kind == Null && strings.IndexAny(e.Key, "0123456789") == 0:
		return "a comma in a number is ambiguous, and ends the value; write 1000 or 1_000, and 1.5"
	}
	return suggest.Hint(e.Key, fields)
}

// Parse reads a scalar with parse. It returns false for nil, and after an error.
func Parse[T any](n *Node, what string, parse func(string) (T, error), problems *problem.List) (T, bool) {
	var zero T
	if !n.Expect(Scalar, what, problems) {
		return zero, false
	}
	value, err := parse(n.Text)
	if err != nil {
		problems.Errorf(n.Pos, "%s: %v", what, err)
		return zero, false
	}
	return value, true
}

// CheckFormat reports whether a file's format number is one that this program
// reads. If not, the caller should stop: any other error would mislead.
func CheckFormat(root *Node, newest uint64, problems *problem.List) bool {
	n := root.Get("format")
	format, ok := Parse(n, "format", units.ParseUint, problems)
	switch {
	case ok && format > newest:
		problems.Errorf(n.Pos, "format %d is newer than this ckptsim, which reads format %d; upgrade ckptsim", format, newest)
		return false
	case ok && format == 0:
		problems.Errorf(n.Pos, "format: there is no format 0; write %d", newest)
	}
	return root != nil
}
