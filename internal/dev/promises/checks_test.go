package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const manual = "`run` takes `--all`, and `--format table|csv`.\n\n```console\n$ ckptsim run --all | grep Total\n```\n"

// standIn is a program with one command. The manual does not show --secret and tsv.
const standIn = `#!/bin/sh
case "$*" in
--help) echo '  run  simulates' ;;
"run --help") printf '  --all \n  --secret \n  --format FORMAT\n' ;;
"run --format=table --help" | "run --format=csv --help" | "run --format=tsv --help") ;;
"run --all") echo Total ;;
*) echo "ckptsim: cannot use $2" >&2; exit 2 ;;
esac
`

func breaksOf(t *testing.T, change *strings.Replacer) []breakage {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the examples need bash")
	}
	version := func(script string) tree {
		v := tree{t.TempDir(), t.TempDir()}
		if err := os.WriteFile(v.program(), []byte(script), 0o777); err != nil {
			t.Fatal(err)
		}
		return v
	}
	c := comparison{version(standIn), version(change.Replace(standIn)), []page{newPage("README.md", manual)}, filepath.Join(t.TempDir(), "work")}
	var found tally
	for _, check := range []func(comparison, *tally) error{checkCommands, checkExamples} {
		if err := check(c, &found); err != nil {
			t.Fatal(err)
		}
	}
	return found.breaks
}

func passes(breaks []breakage, changelog string) bool {
	releases := readChangelog(changelog)
	return releases[len(releases)-1].judge(io.Discard, breaks) == nil
}

func TestABreakPassesOnlyWithItsRow(t *testing.T) {
	for name, changed := range map[string]string{"--all": "--every", "csv": "comma", "Total": "Sum"} {
		breaks := breaksOf(t, strings.NewReplacer(name, changed))
		row := "| `" + name + "` is gone | Write `" + changed + "` |\n"
		for changelog, want := range map[string]bool{
			"## After a\n" + row:                                              true,
			"## After b\n" + row + "## After a\n":                             true,
			"## After a\n":                                                    false,
			row + "## After a\n":                                              false,
			"## After a\n`" + name + "` is gone.\n":                           false,
			"## After a\n| `" + name + "` is gone | |\n":                      false,
			"## After a\n| `" + name + "` is gone | Nothing |\n":              false,
			"## After a\n| `" + name + "` prints more | Read less |\n":        false,
			"## After a\n| `" + name + "-x` is gone | Write `" + name + "` |": false,
		} {
			if passes(breaks, changelog) != want {
				t.Errorf("without %s, want it to pass: %t, with\n%s", name, want, changelog)
			}
		}
	}
}

func TestWhatTheDocsDoNotShowMayChange(t *testing.T) {
	if breaks := breaksOf(t, strings.NewReplacer("--secret", "--other", "tsv", "tabs")); len(breaks) > 0 {
		t.Error(breaks)
	}
}

func TestARowIsOnlyForItsOwnKindOfName(t *testing.T) {
	const changelog = "## After a\n| The labs `recovery` and `timeout` are gone | Take their successors |\n"
	if !passes([]breakage{lost("lab", "", "recovery")}, changelog) || passes([]breakage{lost("scenario", "", "recovery")}, changelog) {
		t.Error("the row must pass the lab, and not the scenario")
	}
	if passes([]breakage{{what: "a stored file"}}, changelog) {
		t.Error("a row has excused a stored file")
	}
}

func TestGoNamesArePromisedAsFarAsTheyCanBeReached(t *testing.T) {
	const source = `package model
func Run(job Job) error { return nil }
type Job struct { Mode Mode; Policy Policy; hidden Unshown }
type Mode string
const Exact Mode = "exact"
type Policy interface { Handle() }
type Unshown struct { Size int }`
	objects := func(source string) (all []types.Object) {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "", source, 0)
		if err != nil {
			t.Fatal(err)
		}
		pkg, err := new(types.Config).Check("model", files, []*ast.File{file}, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			all = append(all, pkg.Scope().Lookup(name))
		}
		return all
	}
	then := objects(source)
	shown := slices.DeleteFunc(slices.Clone(then), func(o types.Object) bool { return o.Name() != "Run" })
	for _, c := range []struct{ from, to, broken string }{
		{"job Job", "j Job", ""},
		{"Size int", "Size string", ""},
		{"Mode Mode;", "Mode Mode; Seed int;", ""},
		{"job Job", "job *Job", "model.Run"},
		{"Mode Mode;", "Kind Mode;", "model.Job.Mode"},
		{"Exact Mode", "Once Mode", "model.Exact"},
		{"Handle()", "Handle(); Close()", "model.Policy"},
	} {
		var found tally
		now := objects(strings.Replace(source, c.from, c.to, 1))
		compareAPI(&found, describe(shown, then), describe(now, now))
		var broken []string
		for _, b := range found.breaks {
			broken = append(broken, b.names[0])
		}
		if strings.Join(broken, " ") != c.broken {
			t.Errorf("%q for %q breaks %v, want %q", c.to, c.from, broken, c.broken)
		}
	}
}
