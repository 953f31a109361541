// Package guesses finds the values that a scenario's comments mark as guessed.
// The importer writes such marks, and users may write them too:
//
//	bandwidth: 50mb/s  # guessed: no upload was large enough to measure it
package guesses

import (
	"cmp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Mark is the word that opens the comment on a guessed value.
const Mark = "guessed"

// Guess is one guessed value.
type Guess struct {
	Path  string // as --set takes it
	Value string // as YAML, on one line
	Why   string
}

// In lists the guesses of a scenario's text, in file order, leaving its variants
// out. Text that is not YAML has none.
func In(scenario []byte) []Guess {
	var document yaml.Node
	if yaml.Unmarshal(scenario, &document) != nil || len(document.Content) == 0 {
		return nil
	}
	return below(document.Content[0], "")
}

func below(n *yaml.Node, prefix string) (found []Guess) {
	switch n.Kind {
	case yaml.SequenceNode:
		for i, item := range n.Content {
			found = append(found, below(item, prefix+cmp.Or(nameOf(item), strconv.Itoa(i))+".")...)
		}
	case yaml.MappingNode:
		for i := 0; i+1 < len(n.Content); i += 2 {
			key, value := n.Content[i], n.Content[i+1]
			path := prefix + key.Value
			comment := strings.TrimLeft(cmp.Or(value.LineComment, key.LineComment), "# \t")
			why, marked := strings.CutPrefix(comment, Mark)
			switch {
			case marked && (why == "" || why[0] == ':'):
				found = append(found, Guess{path, oneLine(value), strings.Trim(why, ": \r")})
			case path == "config":
				found = append(found, below(value, "")...)
			case path != "variants":
				found = append(found, below(value, path+".")...)
			}
		}
	}
	return found
}

// nameOf is what a path calls a vertex or an input.
func nameOf(item *yaml.Node) string {
	for i := 0; item.Kind == yaml.MappingNode && i+1 < len(item.Content); i += 2 {
		if key := item.Content[i].Value; key == "name" || key == "from" {
			return item.Content[i+1].Value
		}
	}
	return ""
}

// oneLine suits the values that can be guessed, none of which needs quotes.
func oneLine(n *yaml.Node) string {
	var parts []string
	switch n.Kind {
	case yaml.SequenceNode:
		for _, item := range n.Content {
			parts = append(parts, oneLine(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case yaml.MappingNode:
		for i := 0; i+1 < len(n.Content); i += 2 {
			parts = append(parts, n.Content[i].Value+": "+oneLine(n.Content[i+1]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return n.Value
}
