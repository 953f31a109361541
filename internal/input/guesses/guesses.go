// Package guesses finds the values that a scenario's comments mark as guessed.
// The importer writes such marks, and users may write them too:
//
//	bandwidth: 50mb/s  # guessed: no upload was large enough to measure it
package guesses

import (
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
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
	root := yamlfile.Read("", scenario, &problem.List{})
	if root == nil {
		return nil
	}
	return below(root, "")
}

// below lists the guesses inside a node. Its prefix is its path and a dot, or empty.
func below(n *yamlfile.Node, prefix string) (found []Guess) {
	for i, item := range n.Items {
		found = append(found, below(item, prefix+loader.ItemName(strings.TrimSuffix(prefix, "."), item, i)+".")...)
	}
	for _, e := range n.Entries {
		path := prefix + e.Key
		why, marked := strings.CutPrefix(e.Comment, Mark)
		switch {
		case marked && (why == "" || why[0] == ':'):
			found = append(found, Guess{path, e.Value.OneLine(), strings.Trim(why, ": ")})
		case path == "config": // --set names one of Flink's options by its key alone
			found = append(found, below(e.Value, "")...)
		case path != "variants":
			found = append(found, below(e.Value, path+".")...)
		}
	}
	return found
}
