package flinkconf

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// propertiesVariable is the environment variable whose lines Flink's Docker image
// adds to its config file.
const propertiesVariable = "FLINK_PROPERTIES"

// isCompose looks past the word "services", which a chart's values may have too.
func isCompose(doc *yamlfile.Node) bool {
	services := doc.Get("services")
	return services != nil && slices.ContainsFunc(services.Entries, func(e yamlfile.Entry) bool {
		return cmp.Or(e.Value.Get("image"), e.Value.Get("build"), e.Value.Get("environment")) != nil
	})
}

func (r *reader) compose(doc *yamlfile.Node) {
	r.file.Format = Compose
	for _, service := range doc.Get("services").Entries {
		r.container(service.Key, service.Value, nil)
	}
	if len(r.parts) == 0 {
		r.problems.Errorf(doc.Pos, "this Compose file is not a Flink config file, since no service runs Flink or has %s; %s", propertiesVariable, whatIsRead)
	}
}

// container reads a Compose service or a pod's container, if it runs Flink.
// imported is the FLINK_PROPERTIES of a ConfigMap that it takes variables from.
func (r *reader) container(name string, c, imported *yamlfile.Node) {
	var command []word
	for _, key := range []string{"entrypoint", "command", "args"} {
		command = append(command, r.commandWords(c.Get(key))...)
	}
	properties := cmp.Or(r.variable(c.Get("environment")), r.variable(c.Get("env")), imported)
	to, submits := launcherOf(command)
	if !submits {
		to = processNamed(append(operands(command), name)...)
	}
	options := r.dynamicOptions(command, false)
	runsFlink := strings.Contains(strings.ToLower(c.Get("image").String()), "flink") || to != wholeCluster
	if properties == nil && len(options) == 0 && !runsFlink {
		return
	}
	image := r.interpolate(c.Pos, c.Get("image").String()) // as in flink:${VERSION:-1.18}
	version := imageVersion(&yamlfile.Node{Pos: cmp.Or(c.Get("image"), c).Pos, Text: image.text})
	r.file.Version = cmp.Or(r.file.Version, version)
	var settings []Setting
	if properties != nil {
		settings = r.properties(r.linesOf(properties), properties.Text, version)
	}
	r.parts = append(r.parts, part{to, append(settings, options...)})
	r.warnOfOtherFiles(c, properties != nil)
}

// operands returns the words of a command that are not its options.
func operands(command []word) []string {
	var texts []string
	for _, w := range command {
		if !strings.HasPrefix(w.text, "-") {
			texts = append(texts, w.text)
		}
	}
	return texts
}

// variable finds FLINK_PROPERTIES in an environment: a mapping, a list of
// NAME=VALUE, or a list of Kubernetes' {name, value}.
func (r *reader) variable(environment *yamlfile.Node) *yamlfile.Node {
	if !environment.Is(yamlfile.List) {
		return environment.Get(propertiesVariable)
	}
	for _, item := range slices.Backward(environment.Items) {
		if text, found := strings.CutPrefix(item.Text, propertiesVariable+"="); found {
			return &yamlfile.Node{Kind: yamlfile.Scalar, Pos: item.Pos, Text: text}
		}
		if item.Text != propertiesVariable && item.Get("name").String() != propertiesVariable {
			continue
		}
		reference := item.Get("valueFrom").Get("configMapKeyRef")
		value := cmp.Or(item.Get("value"), r.configMaps[reference.Get("name").String()].Get(reference.Get("key").String()))
		if value == nil {
			r.incomplete = true
			r.problems.Warnf(item.Pos, "the value of %s is not in this file, so the options in it are unknown", propertiesVariable)
		}
		return value
	}
	return nil
}

// warnOfOtherFiles names the places outside the file from which a container may get options.
func (r *reader) warnOfOtherFiles(c *yamlfile.Node, hasProperties bool) {
	for _, key := range []string{"env_file", "envFrom"} {
		if e, ok := c.Entry(key); ok && !hasProperties {
			r.incomplete = true
			r.problems.Warnf(e.Pos, "%s may set %s from outside this file; any options in it are unknown", key, propertiesVariable)
		}
	}
	for _, volume := range slices.Concat(itemsOf(c.Get("volumes")), itemsOf(c.Get("volumeMounts"))) {
		target := volume.Text + volume.Get("target").String() + volume.Get("mountPath").String()
		if strings.Contains(target, "flink/conf") && !r.hasConfigFile {
			r.incomplete = true
			r.problems.Warnf(volume.Pos, "a mounted config file is not read, so any options in it are unknown; give it to check with --flink-conf")
		}
	}
}

// runOn matches a value with the next option behind it on the same line.
var runOn = regexp.MustCompile(`\s\w+(\.[\w-]+)+: `)

// properties reads the text of FLINK_PROPERTIES. An image before 1.19 appends it to
// its flink-conf.yaml. A later one drops all blanks and cuts each line at its first
// colon, so that there `key:value` works too.
func (r *reader) properties(lines lineNumbers, text string, image *yamlfile.Node) []Setting {
	if !r.expand(len(text)) { // many containers may refer to one ConfigMap
		return nil
	}
	if version, err := ParseVersion(image.String()); err != nil || !version.Before(v1(19)) {
		text = tightColon.ReplaceAllString(text, "$1: ")
	}
	settings := readLegacy(lines, text, r.problems)
	for i, s := range settings {
		if runOn.MatchString(s.Value.Text) {
			r.problems.Warnf(s.Pos, "%s takes the next options for a part of its value; give %s one option a line, in a block that starts with |", units.Quote(s.Key), propertiesVariable)
		}
		if strings.Contains(s.Value.Text, "$") && byKey[s.Key] != nil {
			settings[i] = r.setting(s.Key, r.interpolate(s.Pos, s.Value.Text))
		}
	}
	return settings
}

var tightColon = regexp.MustCompile(`(?m)^([ \t]*[\w.-]+):[ \t]*`)

// flinkImage matches Flink's own images, and others that have its version in their tag.
var flinkImage = regexp.MustCompile(`(?:(?:^|[/=])(?:py)?flink:|flink-?)((?:1\.\d\d|2\.\d)(?:\.\d{1,2})?)(?:$|[-_/@])`)

// ownImage matches an image that somebody built on Flink's, such as shop-flink:1.18-cdc. Its tag
// may be the application's version, so only one that is seldom anything but Flink's counts.
var ownImage = regexp.MustCompile(`flink(?:[\w./-]*:v?|_)(1\.(?:1[5-9]|20)(?:\.\d)?)(?:$|[-_/@])`)

// imageVersion returns the version of Flink in an image's name or a path, or nil.
func imageVersion(image *yamlfile.Node) *yamlfile.Node {
	found := flinkImage.FindStringSubmatch(image.String())
	if found == nil && !strings.Contains(image.String(), "operator") { // the Kubernetes operator has such versions too
		found = ownImage.FindStringSubmatch(image.String())
	}
	if found == nil || strings.HasSuffix(image.Text, ".jar") { // my-flink-2.1-all.jar has the job's own version
		return nil
	}
	return &yamlfile.Node{Kind: yamlfile.Scalar, Pos: image.Pos, Text: found[1]}
}

// lineNumbers gives the place of each line of a text within a file.
type lineNumbers struct {
	first problem.Pos
	// folded says that all of the text stands on one line of the file, as with \n in quotes.
	folded bool
}

func (l lineNumbers) of(index int) problem.Pos {
	if !l.folded {
		l.first.Line += index
	}
	return l.first
}

var blockStart = regexp.MustCompile(`(^|\s)[|>][-+\d]*\s*(#.*)?$`)

// linesOf places the text of a YAML scalar. That of a block starts below its `|`.
func (r *reader) linesOf(n *yamlfile.Node) lineNumbers {
	if line := n.Pos.Line; line > 0 && line <= len(r.lines) && blockStart.MatchString(r.lines[line-1]) {
		return lineNumbers{first: problem.Pos{File: n.Pos.File, Line: line + 1}}
	}
	return lineNumbers{first: n.Pos, folded: true}
}
