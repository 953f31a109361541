package scenarios

import (
	"embed"
	"slices"
	"strings"
)

//go:embed *.yaml
var builtin embed.FS

// Names returns the names of the built-in scenarios, sorted.
func Names() []string {
	files, _ := builtin.ReadDir(".") // the root of an embed.FS is always there
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = strings.TrimSuffix(f.Name(), ".yaml")
	}
	slices.Sort(names)
	return names
}

// Builtin returns the file of a built-in scenario, comments and all.
func Builtin(name string) (data []byte, ok bool) {
	data, err := builtin.ReadFile(name + ".yaml")
	return data, err == nil
}
