// Package scenarios loads scenario files, and holds the built-in ones.
//
//	data, _ := scenarios.Builtin("slow-keyed")
//	s, err := scenarios.Load("slow-keyed", data, scenarios.Options{Set: []string{"vertices.count-per-key.cost=1ms"}})
//	for _, v := range s.Variants {
//		result, err := model.Run(ctx, v.Job, model.Options{})
//	}
//
// The format is described in docs/scenarios.md. The structs here gain fields in
// later releases: set them by name.
package scenarios

import (
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// MaxFileSize is the largest scenario or config file that [Load] takes, in bytes.
const MaxFileSize = yamlfile.MaxSize

// Options change a scenario as it is loaded. Later layers win: the file's config,
// the variant, FlinkConf, Set, Seed.
type Options struct {
	Seed *uint64
	// Variant loads only the variant of that name.
	Variant string
	// Set holds overrides as KEY=VALUE: a Flink option or a path, and YAML.
	Set []string
	// FlinkConf is a file that holds Flink's options, of any kind that docs/flink-options.md lists.
	FlinkConf *File
	// Policies can be named by a scenario's policy field, beside Flink's four.
	Policies []barrier.Spec
}

// File is a file's content, with the name that tells its kind and goes into messages.
type File struct {
	Name string
	Data []byte
}

// Scenario is a loaded scenario file.
type Scenario struct {
	Name, Description string
	// Variants are in file order. There is at least one.
	Variants []Variant
	// HasVariants is false if the file declares none, and the only one is "default".
	HasVariants bool
	// Warnings are lines for the user, such as of options that have no effect.
	Warnings []string
}

// Variant is a valid job, which shares no memory with another variant's.
type Variant struct {
	Name string
	Job  model.Job
}

// Load reads a scenario from data, and does no I/O. The filename goes into
// messages, and names a scenario that has no name. Any error is a fault of the
// input, and lists all its problems, one a line, as "file:line: cause; mend".
func Load(filename string, data []byte, opts Options) (*Scenario, error) {
	loaded, err := loader.Load(loader.File{Name: filename, Data: data}, loader.Options{
		Seed:      opts.Seed,
		Variant:   opts.Variant,
		Set:       opts.Set,
		FlinkConf: (*loader.File)(opts.FlinkConf),
		Policies:  opts.Policies,
	})
	if err != nil {
		return nil, err
	}
	s := &Scenario{Name: loaded.Name, Description: loaded.Description, HasVariants: loaded.HasVariants, Warnings: loaded.Warnings}
	for _, v := range loaded.Variants {
		s.Variants = append(s.Variants, Variant{Name: v.Name, Job: v.Job})
	}
	return s, nil
}
