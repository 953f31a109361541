package sketch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/words"
	"github.com/ckptsim/ckptsim/model"
)

// own are the top-level fields that an import writes anew.
var own = strings.Fields("format name description flink-version duration start cluster config vertices observed fit")

// Keep takes over what a user has changed, added or removed in an earlier import of the job.
func (s *Sketch) Keep(edited loader.File, earlier loader.Variant) error {
	names := num.Map(s.Vertices, func(v Vertex) string { return v.Name })
	if theirs := earlier.Job.Vertices; len(theirs) != len(names) || slices.ContainsFunc(theirs, func(v model.Vertex) bool { return !slices.Contains(names, v.Name) }) {
		return fmt.Errorf("%s: its vertices are not this job's, which are %s; keep their names, or import without it", edited.Name, words.SomeOf(names))
	}
	root := yamlfile.Read("", edited.Data, &problem.List{})
	leaves := loader.Leaves(root)
	s.Stated = Values{}
	for _, leaf := range leaves {
		if slices.Contains(earlier.Fit.Corrected, leaf.Path) || strings.HasPrefix(leaf.Comment, stated) {
			s.Stated[s.pathOf(leaf.Path)] = Value{leaf.Value, stated}
		}
	}
	_, removed, _ := earlier.Fit.Checksums.Changes(leaves)
	for _, text := range num.Filter(slices.Concat(earlier.Fit.Corrected, s.Values.Paths()), removed) {
		// An operator that has gone must not come back with other fields.
		path := s.pathOf(text)
		if group, _, nested := strings.Cut(path.Key, "."); nested && path.Place != Config {
			if n, _ := loader.NodeAt(root, string(path.Place)+group); n == nil {
				path.Key = group
			}
		}
		s.Stated[path] = Value{fitted.Null, stated}
	}
	for _, e := range root.Entries {
		if !slices.Contains(own, e.Key) && !strings.HasPrefix(e.Key, string(Cluster)) {
			s.More += Text(e.Key) + ": " + e.Value.OneLine() + "\n"
		}
	}
	*s = s.With(nil)
	return nil
}

// pathOf finds the innermost place that a path begins with.
func (s Sketch) pathOf(text string) Path {
	places := []Place{Cluster}
	for _, v := range s.Vertices {
		places = append(append(places, v.Place), num.Map(v.Inputs, func(in Input) Place { return in.Place })...)
	}
	path := Path{num.Pick(text == "flink-version", Top, Config), text}
	for _, at := range places {
		if key, ok := strings.CutPrefix(text, string(at)); ok {
			path = Path{at, key}
		}
	}
	return path
}
