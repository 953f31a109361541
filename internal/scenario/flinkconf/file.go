package flinkconf

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/scenario/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Format is a kind of file that holds Flink's options.
type Format string

// The formats. Of a Scenario, [ReadFile] reads nothing.
const (
	ConfigYAML Format = "config.yaml"
	LegacyYAML Format = "flink-conf.yaml"
	Kubernetes Format = "Kubernetes manifest"
	SQL        Format = "SQL script"
	Scenario   Format = "scenario"
)

// File is what a config file says.
type File struct {
	Format   Format
	Settings []Setting
	// Version is the Flink version that the file names, or nil.
	Version *yamlfile.Node
}

// ReadFile tells a file's format from its name or else its text, and reads it as
// Flink would.
func ReadFile(name string, data []byte, problems *problem.List) File {
	file := readFile(name, data, problems)
	if len(file.Settings) == 0 && file.Format != Scenario {
		problems.Warnf(problem.Pos{File: name}, "the file leaves every option at its default; is it the right one, and whole?")
	}
	return file
}

func readFile(name string, data []byte, problems *problem.List) File {
	text, ok := yamlfile.Text(name, data, problems)
	if !ok {
		return File{}
	}
	start := problem.Pos{File: name, Line: 1}
	switch lower := strings.ToLower(name); {
	case strings.HasSuffix(lower, string(LegacyYAML)):
		return File{Format: LegacyYAML, Settings: readLegacy(start, text, problems)}
	case strings.HasSuffix(lower, ".sql"), looksLikeSQL(text):
		return File{Format: SQL, Settings: readSQL(start, text, problems)}
	}
	docs, ok := yamlfile.Documents(start, text, problems)
	switch {
	case !ok:
		return File{}
	case slices.ContainsFunc(docs, isManifest):
		return readManifests(name, docs, problems)
	case slices.ContainsFunc(docs, isScenario):
		return File{Format: Scenario}
	}
	return File{Format: ConfigYAML, Settings: readConfig(docs, problems)}
}

func isScenario(doc *yamlfile.Node) bool {
	return slices.ContainsFunc(doc.Entries, func(e yamlfile.Entry) bool {
		return slices.Contains([]string{"vertices", "duration", "variants", "config"}, e.Key)
	})
}

const whatIsRead = "give a config.yaml, a flink-conf.yaml, a FlinkDeployment or a SQL script"

// readConfig reads the documents of a config.yaml, which should be one or none.
func readConfig(docs []*yamlfile.Node, problems *problem.List) []Setting {
	if len(docs) > 1 {
		problems.Errorf(docs[1].Pos, "a second YAML document starts here, which Flink refuses; remove the `---` above it")
	}
	if len(docs) == 0 || docs[0].Kind == yamlfile.Null {
		return nil
	}
	root := docs[0]
	if !root.Expect(yamlfile.Map, "not a Flink config file", problems) {
		return nil
	}
	settings := Flatten(unmerged(root, problems), nil, problems)
	if len(settings) > 0 && !slices.ContainsFunc(settings, meantForFlink) {
		problems.Errorf(root.Pos, "this is not a Flink config file, since none of its keys, such as %s, is Flink's; %s", units.Quote(settings[0].Key), whatIsRead)
		return nil
	}
	for _, s := range settings {
		if s.Value.Kind == yamlfile.Null {
			problems.Errorf(s.Pos, "%s has no value, which Flink refuses in a config.yaml; give it one, or remove the line", s.Key)
		}
	}
	return settings
}

// unmerged drops what merge keys brought in, since Flink's YAML reader has none.
func unmerged(n *yamlfile.Node, problems *problem.List) *yamlfile.Node {
	own := *n
	own.Entries = nil
	for _, e := range n.Entries {
		if e.Merged {
			problems.Warnf(n.Pos, "Flink does not apply a merge key, <<, so it has no effect; write the options out")
			continue
		}
		e.Value = unmerged(e.Value, problems)
		own.Entries = append(own.Entries, e)
	}
	return &own
}

func meantForFlink(s Setting) bool {
	if IsFlinkKey(s.Key) {
		return !strings.Contains(s.Key, "/") // a dump has rest./jobs/...
	}
	_, near := misspelt(s.Key)
	return near
}

var anyKey = regexp.MustCompile(`^[\w.-]+`)

// readLegacy is Flink's old reader, which goes by lines and knows no YAML.
func readLegacy(start problem.Pos, text string, problems *problem.List) []Setting {
	var settings []Setting
	for i, line := range strings.Split(text, "\n") {
		at := problem.Pos{File: start.File, Line: start.Line + i}
		line, _, _ = strings.Cut(line, "#")
		if line = javaTrim(line); line == "" || line == "---" {
			continue
		}
		key, value, found := strings.Cut(line, ": ")
		if key, value = javaTrim(key), javaTrim(value); found && key != "" {
			settings = append(settings, scalar(key, value, at))
			continue
		}
		// Only the key is repeated, since the value may be a secret.
		mend := "write `key: value`, with a colon and a space"
		if strings.HasSuffix(line, ":") {
			mend = "give it a value; nested keys need a file named config.yaml"
		}
		problems.Warnf(at, "Flink skips this line of a flink-conf.yaml, so %s has no effect; %s", units.Quote(anyKey.FindString(line)), mend)
	}
	if tooMany(settings, problems) {
		return nil
	}
	return settings
}
