package workbench

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/scenarios"
)

// scenarioFile is a valid scenario's text, in which one variant can be written
// anew while every other line stays as the user wrote it.
type scenarioFile struct {
	lines []string
	top   *yaml.Node
}

func parseFile(file scenarios.File) (*scenarioFile, error) {
	text, _ := yamlfile.Text(file.Name, file.Data, &problem.List{}) // it has been loaded
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
		return nil, err
	}
	f := &scenarioFile{lines: strings.Split(strings.TrimRight(text, "\n"), "\n"), top: doc.Content[0]}
	at, variants := entry(f.top, "variants")
	isBlock := func(n *yaml.Node) bool { return n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle == 0 }
	if isBlock(f.top) && (variants == nil || isBlock(variants)) {
		return f, nil
	}

	// The variants have no lines of their own, as in JSON. The whole file is laid out anew, once.
	f.top.Style = 0
	if variants != nil {
		f.top.Content[at+1] = expanded(variants)
		if f.top.Content[at+1].Style = 0; len(f.top.Content[at+1].Content) == 0 {
			f.top.Content = slices.Delete(f.top.Content, at, at+2)
		}
	}
	return parseFile(scenarios.File{Name: file.Name, Data: []byte(encode(&doc))})
}

// entry finds a key in a mapping, and returns its position in Content and its value, which is nil if there is none.
func entry(mapping *yaml.Node, key string) (int, *yaml.Node) {
	for i := 0; mapping != nil && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i, mapping.Content[i+1]
		}
	}
	return 0, nil
}

// expanded is a copy that needs no anchor elsewhere, and has no comment that belongs to the lines after it.
func expanded(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return expanded(n.Alias)
	}
	out := *n
	out.Anchor, out.FootComment, out.Content = "", "", nil
	for _, child := range n.Content {
		out.Content = append(out.Content, expanded(child))
	}
	return &out
}

func encode(n *yaml.Node) string {
	text, _ := yaml.Dump(n, yaml.WithIndent(2), yaml.WithLineWidth(-1)) // the nodes come from the parser
	return string(text)
}

func (f *scenarioFile) copyOfVariant(name string) overrideList {
	_, variants := entry(f.top, "variants")
	if _, variant := entry(variants, name); variant != nil {
		return expanded(variant).Content
	}
	return nil
}

// withVariant is the file's text with a variant replaced, or added after the last.
func (f *scenarioFile) withVariant(name string, overrides overrideList) string {
	added := strings.Split(strings.TrimSuffix(encode(mappingOf(scalarOf(name), mappingOf(overrides...))), "\n"), "\n")
	at, variants := entry(f.top, "variants")
	var from, to int
	if variants == nil {
		added = slices.Concat([]string{"variants:", "  " + asIs + ": {}"}, indented(added, 2))
		added = indented(added, f.top.Content[0].Column-1)
		to = f.lastLineBefore(len(f.lines))
		from = to
	} else {
		added = indented(added, variants.Content[0].Column-1)
		to = f.endOfEntry(f.top, at, len(f.lines))
		from = to
		if at, old := entry(variants, name); old != nil {
			from, to = variants.Content[at].Line-1, f.endOfEntry(variants, at, to)
		}
	}
	return strings.Join(slices.Concat(f.lines[:from], added, f.lines[to:]), "\n") + "\n"
}

// withField is the file's text with a top-level field replaced, or added at the end. The block has its lines.
func (f *scenarioFile) withField(key, block string) string {
	to := f.lastLineBefore(len(f.lines))
	from := to
	if at, old := entry(f.top, key); old != nil {
		from, to = f.lastLineBefore(f.top.Content[at].Line-1), f.endOfEntry(f.top, at, len(f.lines))
	}
	added := indented(strings.Split(strings.TrimSuffix(block, "\n"), "\n"), f.top.Content[0].Column-1)
	return strings.Join(slices.Concat(f.lines[:from], added, f.lines[to:]), "\n") + "\n"
}

// endOfEntry is the number of the last line of a mapping's entry. The mapping itself ends at line end.
func (f *scenarioFile) endOfEntry(mapping *yaml.Node, at, end int) int {
	if at+2 < len(mapping.Content) {
		return f.lastLineBefore(mapping.Content[at+2].Line - 1)
	}
	return f.lastLineBefore(end)
}

// lastLineBefore steps back from a line over blank lines, comments and the markers of a document.
func (f *scenarioFile) lastLineBefore(line int) int {
	for ; line > 0; line-- {
		text := strings.TrimSpace(f.lines[line-1])
		if text != "" && text != "..." && text != "---" && !strings.HasPrefix(text, "#") {
			break
		}
	}
	return line
}

func indented(lines []string, spaces int) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = strings.Repeat(" ", spaces) + line
	}
	return out
}

func scalarOf(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

func mappingOf(content ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: content}
}

// overrideList is a variant's keys and values, in turn. Its methods leave it as it is.
type overrideList []*yaml.Node

// with puts the key last, where it wins over what other keys set.
func (l overrideList) with(key, value string) (overrideList, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(value), &doc); err != nil || len(doc.Content) == 0 {
		return l, err
	}
	return append(l.without(key), scalarOf(key), doc.Content[0]), nil
}

func (l overrideList) without(key string) overrideList { return l.withoutBelow("", key) }

// withoutBelow finds the key in any spelling: dotted or nested, under config, or by an option's older name.
func (l overrideList) withoutBelow(prefix, key string) (rest overrideList) {
	option, _ := flinkconf.Lookup(key)
	for pair := range slices.Chunk(l, 2) {
		path, value := strings.TrimPrefix(prefix+pair[0].Value, "config."), *pair[1]
		if other, known := flinkconf.Lookup(path); path == key || known && other == option {
			continue
		}
		if value.Kind == yaml.MappingNode && len(value.Content) > 0 {
			if value.Content = overrideList(value.Content).withoutBelow(path+".", key); len(value.Content) == 0 {
				continue
			}
		}
		rest = append(rest, pair[0], &value)
	}
	return rest
}

func (l overrideList) hasList(key string) bool {
	_, value := entry(mappingOf(l...), key)
	return value != nil && value.Kind == yaml.SequenceNode
}
