package cli

import (
	"os"
	"regexp"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/text/units"
)

// outDir is the folder that --out names.
type outDir struct{ path *string }

func outFlag(flags *pflag.FlagSet, usage string) *outDir {
	return &outDir{pathFlag(flags, "out", usage)}
}

func (d *outDir) given() bool { return *d.path != "" }

// fileName matches a path that ends in an extension. The dot of a number, as in flink-1.20 or 0.5s, starts none.
var fileName = regexp.MustCompile(`([^/\\.]\.[A-Za-z]|[^/\\.\d]\.\d+[A-Za-z])[A-Za-z\d]*$`)

// namesFile reports whether the path is meant as a file's. With a slash at its end, it is a folder's.
func (d *outDir) namesFile() bool {
	info, err := os.Stat(*d.path)
	return fileName.MatchString(*d.path) && (err != nil || !info.IsDir())
}

// make creates the folder, if one is given. It comes before the simulation, so
// that a wrong path wastes no work.
func (d *outDir) make() error {
	if !d.given() {
		return nil
	}
	if d.namesFile() {
		return usagef("--out needs a folder, and %s is the name of a file; for a folder of that name, end it with /", units.Quote(*d.path))
	}
	if err := os.MkdirAll(*d.path, 0o777); err != nil {
		return usagef("--out needs a folder: %w", err)
	}
	return nil
}
