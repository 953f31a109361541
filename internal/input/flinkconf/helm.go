package flinkconf

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// Helm values have no schema: each chart chooses where Flink's options go. So a
// block of options is told by a usual name, or else by the keys that it holds.

// block is an entry that holds Flink's options, as a mapping or as text.
type block struct {
	yamlfile.Entry
	// around are the entries that it lies in, from the document inwards.
	around []yamlfile.Entry
}

const maxBlocks = 100

var blockNames = []string{"flinkconfiguration", "flinkconfig", "flinkconf", "flinkproperties", "flinkconfyaml"}

func hasBlockName(e yamlfile.Entry) bool { return slices.Contains(blockNames, lettersOnly(e.Key)) }

// isWholeKey is true of a key that only Flink has, such as state.backend.type.
func isWholeKey(key string) bool { return byKey[key] != nil && strings.Contains(key, ".") }

func holdsOptions(e yamlfile.Entry) bool {
	for line := range strings.Lines(e.Value.Text) {
		if key, _, found := strings.Cut(line, ":"); found && isWholeKey(strings.TrimSpace(key)) {
			return true
		}
	}
	return e.Key == string(ConfigYAML) || slices.ContainsFunc(e.Value.Entries, func(e yamlfile.Entry) bool { return isWholeKey(e.Key) })
}

// findBlocks returns the outermost entries of doc that pass test.
func findBlocks(doc *yamlfile.Node, test func(yamlfile.Entry) bool) []block {
	var found []block
	var walk func(path []yamlfile.Entry)
	walk = func(path []yamlfile.Entry) {
		n := path[len(path)-1].Value
		inside := slices.Clip(n.Entries)
		for _, item := range n.Items {
			e := yamlfile.Entry{Key: item.Get("name").String(), Pos: item.Pos, Value: item}
			if value := item.Get("value"); value != nil { // a variable of an environment
				e.Value = value
			}
			inside = append(inside, e)
		}
		for _, e := range inside {
			if test(e) {
				found = append(found, block{e, slices.Clone(path)})
			} else {
				walk(append(path, e))
			}
		}
	}
	walk([]yamlfile.Entry{{Value: doc}})
	return found
}

// helmBlocks returns the blocks of options if doc is a chart's values, and nil if
// it is a config.yaml, whose own keys are Flink's.
func helmBlocks(doc *yamlfile.Node) []block {
	// A named entry may only wrap the block, as in flinkConfig: {overrides: {...}}.
	blocks := findBlocks(doc, func(e yamlfile.Entry) bool {
		return holdsOptions(e) || hasBlockName(e) && len(findBlocks(e.Value, holdsOptions)) == 0
	})
	// A chart's own values can spell a key by chance, as taskmanager: {numberOfTaskSlots: 2} does.
	// They make a config.yaml of the file only if no block is plainly a chart's.
	plainlyHelm := slices.ContainsFunc(blocks, func(b block) bool {
		return b.Value.Kind == yamlfile.Scalar || hasBlockName(b.Entry) || slices.ContainsFunc(b.around, hasBlockName)
	})
	spellsKey := slices.ContainsFunc(Flatten(doc, nil, &problem.List{}), func(s Setting) bool { return isWholeKey(s.Key) })
	if holdsOptions(yamlfile.Entry{Value: doc}) || spellsKey && !plainlyHelm {
		return nil
	}
	return blocks
}

func (r *reader) helm(blocks []block) {
	r.file.Format = Helm
	if len(blocks) > maxBlocks {
		r.problems.Errorf(blocks[maxBlocks].Pos, "there are more blocks of Flink's options than the limit of %d; give a file with only the job that you mean", maxBlocks)
		return
	}
	// Values for all jobs come first, so that a job's own win.
	slices.SortStableFunc(blocks, func(a, b block) int { return cmp.Compare(a.rank(), b.rank()) })
	var job *block
	for _, b := range blocks {
		var names []string
		for _, e := range slices.Backward(b.around) {
			names = append(names, e.Key)
		}
		to := processNamed(names...)
		if strings.Contains(lettersOnly(strings.Join(names, "")), "sessionjob") {
			to = sessionJob
		}
		settings := r.blockSettings(b)
		if lettersOnly(b.Key) == "flinkconfiguration" { // the values around it are then a resource's spec
			settings = withSpec(settings, b.around[len(b.around)-1].Value)
		}
		for i, s := range settings { // a chart may render its values as templates
			settings[i].unknown = s.unknown || strings.Contains(s.Value.Text, "{{")
		}
		if b.rank() > 0 && (to == wholeCluster || to == sessionJob) && len(settings) > 0 {
			if job != nil && job.isSiblingOf(b) {
				r.problems.Errorf(b.Pos, "the options of a second job start here, after those at %s; give a file with only the job that you mean", job.Pos)
				return
			}
			job = &b
		}
		r.parts = append(r.parts, part{to, settings})
		for _, e := range b.around {
			r.file.Version = cmp.Or(helmVersion(e), r.file.Version)
			r.upgradeMode(cmp.Or(e.Value.Get("job").Get("upgradeMode"), e.Value.Get("upgradeMode")), to)
		}
	}
}

// rank is 0 for the values that a chart gives to all its jobs, and else the block's depth.
func (b block) rank() int {
	for _, e := range b.around {
		if name := lettersOnly(e.Key); name == "global" || strings.HasPrefix(name, "default") || name == "common" {
			return 0
		}
	}
	return len(b.around)
}

// isSiblingOf reports whether two blocks have the same place in two entries, as
// jobs.orders.flinkConfiguration and jobs.payments.flinkConfiguration have.
func (b block) isSiblingOf(other block) bool {
	return b.Key == other.Key && len(b.around) == len(other.around) && b.Value != other.Value
}

func (r *reader) blockSettings(b block) []Setting {
	switch {
	case b.Value.Kind == yamlfile.Map:
		return slices.DeleteFunc(Flatten(b.Value, nil, r.problems), func(s Setting) bool { return s.Value.Kind == yamlfile.Null }) // Helm drops a null
	case b.Value.Kind == yamlfile.List:
		r.problems.Warnf(b.Pos, "%.200s is a list, which is not read; write Flink's options as `key: value` pairs", b.Key)
		return nil
	case b.Key == string(LegacyYAML) || b.Key == string(ConfigYAML):
		return r.embedded(b.Entry)
	}
	return r.properties(r.linesOf(b.Value), b.Value.Text, nil)
}

var operatorVersion = regexp.MustCompile(`^v\d_\d+$`)

// helmVersion finds Flink's version among the values of one mapping, or returns nil.
func helmVersion(e yamlfile.Entry) *yamlfile.Node {
	for _, field := range e.Value.Entries {
		version, err := ParseVersion(field.Value.Text)
		// A plain `version` may as well be the application's.
		flinks := operatorVersion.MatchString(field.Value.Text) || lettersOnly(e.Key) == "flink" || version.Major == 1 && version.Supported()
		if name := lettersOnly(field.Key); err == nil && (name == "flinkversion" || name == "version" && flinks) {
			return field.Value
		}
	}
	image := e.Value.Get("image")
	if tag := cmp.Or(image.Get("tag"), e.Value.Get("imageTag")); tag != nil {
		name := cmp.Or(image.Get("repository"), image.Get("name"), image)
		image = &yamlfile.Node{Pos: tag.Pos, Text: name.String() + ":" + tag.Text}
	}
	return cmp.Or(imageVersion(image), imageVersion(e.Value.Get("flink").Get("image")))
}
