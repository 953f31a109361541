package flinkconf

import (
	"regexp"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// foreign are formats that people deploy Flink with, and that are not read. Each is told
// by the file's name or by its text. Some are YAML, and would pass for a config.yaml.
var foreign = []struct {
	what       string
	name, text *regexp.Regexp
}{
	{"a Terraform file", regexp.MustCompile(`\.(tf|tfvars|hcl|tf\.json)$`), regexp.MustCompile(`(?m)^(resource "[\w-]+" |module |variable )"[\w-]+" *\{`)},
	{"a CloudFormation template", nil, regexp.MustCompile(`AWS::KinesisAnalytics|(?m)^\s*"?AWSTemplateFormatVersion"? *:`)},
	{"a managed service's description of an application", nil, regexp.MustCompile(`(?m)(^|[{,])\s*"?FlinkApplicationConfiguration\w*"? *:`)},
	{"source code", regexp.MustCompile(`\.(java|scala|kt|py|ipynb|groovy|ts|js)$`), regexp.MustCompile(`(?m)^(import org\.apache\.flink\.|from pyflink\b)`)},
	{"a Dockerfile", regexp.MustCompile(`(^|[/\\.])(docker|container)file$`), regexp.MustCompile(`^(#.*\n|ARG .*\n|\n)*FROM \S+( AS \S+)?\n`)},
	{"an XML file", regexp.MustCompile(`\.xml$`), regexp.MustCompile(`^<\?xml`)},
	{"a TOML file", regexp.MustCompile(`\.toml$`), nil},
}

// refuseForeign makes an error of a file in a foreign format, and reports whether it is one.
func (r *reader) refuseForeign(name, text string) bool {
	// A script or a manifest may hold a text in any of these formats.
	holder := isScript(name, text) || looksLikeSQL(text) || holdsAnything.MatchString(text)
	for _, f := range foreign {
		if f.name != nil && f.name.MatchString(name) || f.text != nil && !holder && f.text.MatchString(text) {
			r.notRead(f.what)
			return true
		}
	}
	return false
}

var holdsAnything = regexp.MustCompile(`(?m)^(kind|services|vertices):`)

// isPipeline tells a pipeline of Flink CDC, whose `pipeline` block looks like Flink's own options.
func isPipeline(doc *yamlfile.Node) bool {
	return doc.Get("source").Get("type") != nil && doc.Get("sink").Get("type") != nil
}

func (r *reader) notRead(what string) {
	r.problems.Errorf(problem.Pos{File: r.name}, "this is %s, a format that is not read; copy Flink's options into a config.yaml", what)
}
