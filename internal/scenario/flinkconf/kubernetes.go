package flinkconf

import (
	"github.com/ckptsim/ckptsim/internal/scenario/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
)

func isManifest(doc *yamlfile.Node) bool {
	return doc.Get("kind") != nil && (doc.Get("apiVersion") != nil || doc.Get("spec") != nil)
}

// readManifests reads the one FlinkDeployment or FlinkSessionJob among docs, or
// else the one ConfigMap that holds a config file.
func readManifests(name string, docs []*yamlfile.Node, problems *problem.List) File {
	var jobs, configMaps []*yamlfile.Node
	for _, doc := range docs {
		objects := []*yamlfile.Node{doc}
		if items := doc.Get("items"); items != nil { // as kubectl prints several
			objects = items.Items
		}
		for _, object := range objects {
			switch kind, data := object.Get("kind").String(), object.Get("data"); {
			case kind == "FlinkDeployment", kind == "FlinkSessionJob":
				jobs = append(jobs, object)
			case kind == "ConfigMap" && (data.Get(string(LegacyYAML)) != nil || data.Get(string(ConfigYAML)) != nil):
				configMaps = append(configMaps, object)
			}
		}
	}
	found, read := jobs, readDeployment
	if len(jobs) == 0 {
		found, read = configMaps, readConfigMap
	}
	switch {
	case len(found) == 0:
		problems.Errorf(problem.Pos{File: name}, "this Kubernetes manifest has no FlinkDeployment, and no ConfigMap with Flink's options; %s", whatIsRead)
		return File{}
	case len(found) > 1:
		problems.Errorf(found[1].Pos, "a second %s starts here, after the one at %s; give a file with only the one that you mean", found[1].Get("kind"), found[0].Pos)
	}
	return read(found[0], problems)
}

func readDeployment(object *yamlfile.Node, problems *problem.List) File {
	spec := object.Get("spec")
	if !spec.Is(yamlfile.Map) {
		problems.Errorf(object.Pos, "this %s has no spec; is the file cut off?", object.Get("kind"))
		return File{Format: Kubernetes}
	}
	for _, e := range spec.Entries {
		if near, ok := suggest.Within(e.Key, []string{"flinkConfiguration", "flinkVersion"}, 2); ok && near != e.Key {
			problems.Warnf(e.Pos, "spec.%s has no effect; did you mean `%s`?", e.Key, near)
		}
	}
	file := File{Format: Kubernetes, Version: spec.Get("flinkVersion")}
	if options := spec.Get("flinkConfiguration"); options.Expect(yamlfile.Map, "spec.flinkConfiguration", problems) {
		file.Settings = Flatten(options, nil, problems)
	}
	return file
}

func readConfigMap(object *yamlfile.Node, problems *problem.List) File {
	// The file's first line follows the `|` of its block.
	below := func(n *yamlfile.Node) problem.Pos { return problem.Pos{File: n.Pos.File, Line: n.Pos.Line + 1} }
	if n := object.Get("data").Get(string(LegacyYAML)); n != nil { // Flink 1.x prefers it
		return File{Format: Kubernetes, Settings: readLegacy(below(n), n.Text, problems)}
	}
	n := object.Get("data").Get(string(ConfigYAML))
	docs, _ := yamlfile.Documents(below(n), n.Text, problems)
	return File{Format: Kubernetes, Settings: readConfig(docs, problems)}
}
