package cli

import (
	"os"
	"path/filepath"
)

// prepareFile makes the folder of the file that a flag names, and refuses a path
// that is a folder or one of the inputs. It comes before the simulation, so that
// a wrong path wastes no work.
func prepareFile(flag, path string, inputs ...string) error {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1]) {
		return usagef("%s needs a file, and %s is a folder", flag, path)
	}
	for _, input := range inputs {
		if other, otherErr := os.Stat(input); err == nil && otherErr == nil && os.SameFile(info, other) {
			return usagef("%s would overwrite %s, which is an input; name another file", flag, input)
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return usagef("%s: %w", flag, err)
	}
	return nil
}
