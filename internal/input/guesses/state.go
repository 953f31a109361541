package guesses

import (
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// Unknown is the word that opens the comment on a value that only holds its place.
const Unknown = "unknown"

// UnsureState names the vertices whose state is marked as guessed, fitted or unknown. Such
// a vertex may have state although its size is 0.
func UnsureState(scenario []byte) (names []string) {
	vertices := yamlfile.Read("", scenario, &problem.List{}).Get("vertices")
	if vertices == nil {
		return nil
	}
	unsure := func(e yamlfile.Entry) bool {
		return strings.HasPrefix(e.Comment, Mark) || strings.HasPrefix(e.Comment, "fitted") || strings.HasPrefix(e.Comment, Unknown)
	}
	for _, v := range vertices.Items {
		for _, e := range v.Entries {
			if e.Key == "state" && (unsure(e) || slices.ContainsFunc(e.Value.Entries, unsure)) {
				names = append(names, v.Get("name").String())
			}
		}
	}
	return names
}
