package sketch

import (
	"maps"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/scenario/fitted"
	"github.com/ckptsim/ckptsim/internal/scenario/loader"
	"github.com/ckptsim/ckptsim/internal/scenario/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// Corrections finds the values that a user has changed in an earlier import of the job. Its `fit`
// tells which fitted ones those are. Measured ones differ from reading to reading, so a change shows
// only against the same reading, or by the comment.
func (s Sketch) Corrections(edited []byte, fit *fitted.Fit) Values {
	root := yamlfile.Read("", edited, &problem.List{})
	theirs, ours, kept := s.read(root), s.read(yamlfile.Read("", s.Text(), &problem.List{})), Values{}
	sameReading, wasFitted := root.Get("description").String() == s.Description, map[string]bool{}
	for _, u := range fit.Unknowns {
		for _, row := range u.Rows {
			wasFitted[row.Path] = true
		}
	}
	for _, path := range slices.Concat(slices.Collect(maps.Keys(theirs)), slices.Collect(maps.Keys(ours)), s.pathsOf(fit.Corrected)) {
		value, has := theirs[path]
		changed := slices.Contains(fit.Corrected, path.String()) || sameReading && !wasFitted[path.String()] && value.Text != ours[path].Text
		if changed && !has {
			kept.Unset(path.Place, path.Key)
		} else if changed || strings.HasPrefix(string(value.Mark), stated) {
			kept[path] = Value{value.Text, stated}
		}
	}
	return kept
}

// places has the inner ones last.
func (s Sketch) places() []Place {
	all := []Place{Cluster}
	for _, v := range s.Vertices {
		all = append(all, v.Place)
		for _, in := range v.Inputs {
			all = append(all, in.Place)
		}
	}
	return all
}

func (s Sketch) pathsOf(texts []string) (paths []Path) {
	for _, text := range texts {
		path := Path{Config, text}
		for _, at := range s.places() {
			if key, ok := strings.CutPrefix(text, string(at)); ok {
				path = Path{at, key}
			}
		}
		paths = append(paths, path)
	}
	return paths
}

// read takes a file's values at the sketch's places, with their comments for marks.
func (s Sketch) read(root *yamlfile.Node) Values {
	values := Values{}
	var add func(at Place, prefix string, n *yamlfile.Node)
	add = func(at Place, prefix string, n *yamlfile.Node) {
		for _, e := range n.Entries {
			switch key := prefix + e.Key; {
			case slices.Contains([]string{"name", "label", "inputs", "from"}, key) || e.Value.Is(yamlfile.Null):
			case e.Value.Is(yamlfile.Map) && (prefix == "" || at == Config):
				add(at, key+".", e.Value)
			case key == "state":
				values.Set(at, "state.total", e.Value.OneLine(), Mark(e.Comment))
			default:
				values.Set(at, key, e.Value.OneLine(), Mark(e.Comment))
			}
		}
	}
	if version, ok := root.Entry("flink-version"); ok {
		add(Top, "", &yamlfile.Node{Entries: []yamlfile.Entry{version}})
	}
	for _, at := range append(s.places(), Config) {
		if n, _ := loader.NodeAt(root, strings.TrimSuffix(string(at), ".")); n != nil {
			add(at, "", n)
		}
	}
	return values
}
