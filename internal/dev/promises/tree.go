package main

import (
	"cmp"
	"io/fs"
	"iter"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// tree is one version of the project: its files, and the folder of its program.
type tree struct{ source, bin string }

func (t tree) program() string { return filepath.Join(t.bin, "ckptsim") }

type result struct {
	stdout, stderr string
	status         int // -1 if it did not start, or was killed
}

func run(dir string, command ...string) result {
	var stdout, stderr strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		stderr.WriteString(err.Error())
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// answered reports whether a command did its work. Status 1 with output is a missed goal.
func (r result) answered() bool { return r.status == 0 || r.status == 1 && r.stdout != "" }

// ask runs a tree's program among the files of the release.
func (c comparison) ask(t tree, args ...string) result {
	return run(c.old.source, append([]string{t.program()}, args...)...)
}

// readTree gives the contents of some files below a folder, by their paths.
func readTree(dir string, wanted func(name string) bool) (map[string]string, error) {
	files, root := map[string]string{}, os.DirFS(dir)
	return files, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !wanted(name) {
			return err
		}
		data, err := fs.ReadFile(root, name)
		files[name] = string(data)
		return err
	})
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func sorted[K cmp.Ordered, V comparable](m map[K]V) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}
