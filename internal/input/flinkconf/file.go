package flinkconf

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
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
	Helm       Format = "Helm values file"
	Compose    Format = "Compose file"
	Script     Format = "shell script"
	SQL        Format = "SQL script"
	Scenario   Format = "scenario"
)

// Formats names those of a config file, for messages.
const Formats = "a config.yaml, a flink-conf.yaml, a FlinkDeployment, Helm values, a Compose file, a shell script or a SQL script"

const whatIsRead = "give " + Formats

// File is what a config file says.
type File struct {
	Name     string
	Format   Format
	Settings []Setting
	// Version is the Flink version that the file names, or nil.
	Version *yamlfile.Node
	// Sinks are the tables that a SQL script writes to.
	Sinks []Sink

	// Only1x names what the file rests on that Flink 2.0 removed, or is "".
	Only1x string

	deployment Deployment
	unread     []Gap     // what the file has beside its Settings that bears on the job
	needs119   bool      // it is standard YAML, which Flink reads from 1.19 on
	nested     bool      // and not only by its name
	fallbacks  []Setting // what the tool that deploys the file adds
}

// whyIgnored says why a version of Flink would not read the file as it is, or is "".
func (f File) whyIgnored(version Version) string {
	switch {
	case f.Only1x != "" && version.Major > 1:
		return fmt.Sprintf("Flink %s no longer has %s, so none of these options would take effect; give them in a config.yaml, or with -D to `flink run`", version, f.Only1x)
	case f.needs119 && version.Before(v1(19)):
		return fmt.Sprintf("Flink %s reads only a file named flink-conf.yaml, which has one whole key a line and no quotes", version)
	}
	return ""
}

// Layer returns the file's settings as that version of Flink reads them, and so
// without the keys that it ignores. assumed says that nobody stated the version.
func (f File) Layer(version Version, assumed bool, problems *problem.List) Layer {
	if why := f.whyIgnored(version); why != "" {
		problems.Warnf(problem.Pos{File: f.Name}, "%s", why)
	}
	var settings []Setting
	for _, s := range f.Settings {
		s.readBy, s.assumed = version, assumed
		o := byKey[s.Key]
		if o != nil && o.tooNew(s.Key, version) {
			problems.Warnf(s.Pos, "%s has no effect in Flink %s, since that key came with %s; write %s", s.Key, version, o.renamed, o.KeyIn(version))
			continue
		}
		settings = append(settings, s)
	}
	layer := NewLayer(settings, problems)
	for _, o := range allOptions {
		if s, set := layer[o]; set {
			warnDeprecated(o, s, version, problems)
		}
	}
	for _, s := range f.fallbacks {
		if _, set := layer[byKey[s.Key]]; !set {
			layer[byKey[s.Key]] = s
		}
	}
	return layer
}

// ReadFile tells a file's format from its name or else its text, and reads it as
// Flink, or the tool that hands it to Flink, would.
func ReadFile(name string, data []byte, problems *problem.List) File {
	r := &reader{name: name, problems: problems, file: File{Name: name}}
	if text, ok := yamlfile.Text(name, data, problems); ok {
		r.read(text)
		r.warnOfUnread(text)
	}
	r.file.Settings = append(r.file.Settings, combine(r.parts, problems)...)
	r.file.deployment.File, r.file.deployment.Covers = problem.Pos{File: name}, r.coverage()
	empty := len(r.file.Settings)+len(r.file.fallbacks) == 0 && !slices.ContainsFunc(r.parts, func(p part) bool { return len(p.settings) > 0 })
	if empty && r.file.Format != Scenario {
		problems.Warnf(problem.Pos{File: name}, "the file leaves every option at its default; is it the right one, and whole?")
	}
	return r.file
}

// reader gathers what one file says. Each format has its methods in a file of its own.
type reader struct {
	name     string
	problems *problem.List
	file     File
	parts    []part

	lines         []string                  // of the file, if it is YAML
	configMaps    map[string]*yamlfile.Node // the data of a manifest's ConfigMaps, by name
	hasConfigFile bool                      // one of them holds Flink's config file
	incomplete    bool                      // a process gets further options from outside the file
	expanded      int                       // the bytes that variables and references have added
}

func (r *reader) read(text string) {
	start := problem.Pos{File: r.name, Line: 1}
	switch lower := strings.ToLower(r.name); {
	case r.refuseForeign(lower, text):
	case legacyName.MatchString(lower):
		r.file.Format, r.file.Only1x = LegacyYAML, string(LegacyYAML)
		r.file.Settings = readLegacy(lineNumbers{first: start}, text, r.problems)
	case strings.HasSuffix(lower, ".sql"):
		r.sql(start, text)
	case isScript(lower, text):
		r.script(text)
	case looksLikeSQL(text):
		r.sql(start, text)
	default:
		if docs, ok := yamlfile.Documents(start, text, r.problems); ok {
			r.lines = strings.Split(text, "\n")
			r.yaml(docs)
		}
	}
}

var legacyName = regexp.MustCompile(`flink-conf\.ya?ml$`)

func (r *reader) yaml(docs []*yamlfile.Node) {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(docs, func(doc *yamlfile.Node) bool {
			return slices.ContainsFunc(doc.Entries, func(e yamlfile.Entry) bool { return slices.Contains(keys, e.Key) })
		})
	}
	if slices.ContainsFunc(docs, isManifest) {
		r.manifests(docs)
		return
	}
	if has("vertices", "duration", "variants") {
		r.file.Format = Scenario
		return
	}
	var blocks []block
	first := slices.IndexFunc(docs, func(doc *yamlfile.Node) bool { return doc.Kind == yamlfile.Map })
	if first >= 0 && (!isPipeline(docs[first]) || docs[first].Get("pipeline") == nil) {
		blocks = helmBlocks(docs[first])
	}
	switch {
	case first >= 0 && isCompose(docs[first]):
		r.compose(docs[first])
	case len(blocks) > 0:
		r.helm(blocks)
	case first >= 0 && isPipeline(docs[first]):
		r.notRead("a pipeline of Flink CDC")
	case has("config"):
		r.file.Format = Scenario
	default:
		r.file.Format, r.file.Settings = ConfigYAML, readConfig(docs, r.problems)
		nested := func(s Setting) bool { return docs[0].Get(s.Key) == nil }
		r.file.nested = slices.ContainsFunc(r.file.Settings, nested)
		r.file.needs119 = path.Base(r.name) == string(ConfigYAML) || r.file.nested
	}
}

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
func readLegacy(lines lineNumbers, text string, problems *problem.List) []Setting {
	var settings []Setting
	for i, line := range strings.Split(text, "\n") {
		at := lines.of(i)
		line, _, _ = strings.Cut(line, "#")
		if line = javaTrim(line); line == "" || line == "---" {
			continue
		}
		key, value, found := strings.Cut(line, ": ")
		if key, value = javaTrim(key), javaTrim(value); found && key != "" {
			settings = append(settings, NewSetting(key, value, at))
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
