// Promises checks that today's code keeps the two promises of each release: what
// its docs show still works, and the files stored with it still open. .ci/released
// runs it, at the top of a clone with full history.
//
// Each heading "## After COMMIT" of CHANGELOG.md names a release. That commit is
// built, and each check does the same with its program and with today's. Only what
// worked then must work now, so no list of promises has to be kept by hand.
//
// The tests of this package need no history. Their testdata was copied from commit
// 0d4934f, or written by its program. Never edit it: if a test fails, change the code.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

// checks each find the breaks of one sort, and count what they have checked.
var checks = []struct {
	what string
	run  func(comparison, *tally) error
}{
	{"examples, and the files that they name or write", checkExamples},
	{"commands, flags and their values", checkCommands},
	{"JSON keys and CSV columns", checkOutputs},
	{"names of scenarios and labs", checkNames},
	{"Go names and programs", checkGo},
	{"stored files", checkStored},
}

func main() {
	log.SetFlags(0)
	text, err := os.ReadFile("CHANGELOG.md")
	if err != nil {
		log.Fatal(err)
	}
	releases := readChangelog(string(text))
	if len(releases) == 0 {
		log.Fatal(`CHANGELOG.md names no release; each has a heading "## After COMMIT"`)
	}
	for _, r := range releases {
		if err := checkRelease(r); err != nil {
			log.Fatal(err)
		}
	}
}

func checkRelease(r release) error {
	work, err := os.MkdirTemp("", "promises")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	c, err := newComparison(r.commit, work)
	if err != nil {
		return err
	}
	tallies := make([]tally, len(checks))
	var group errgroup.Group
	for i, check := range checks {
		group.Go(func() error { return check.run(c, &tallies[i]) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var breaks []breakage
	for i, t := range tallies {
		if t.checked == 0 {
			return fmt.Errorf("found no %s in %s", checks[i].what, r.commit)
		}
		fmt.Printf("%s: checked %d %s\n", r.commit, t.checked, checks[i].what)
		breaks = append(breaks, t.breaks...)
	}
	return r.judge(os.Stdout, breaks)
}

// comparison is a release and today's code.
type comparison struct {
	old, today tree
	pages      []page // of the release
	work       string // a folder for scratch files
}

func newComparison(commit, work string) (comparison, error) {
	here, err := os.Getwd()
	if err != nil {
		return comparison{}, err
	}
	c := comparison{old: tree{filepath.Join(work, "release"), filepath.Join(work, "old")}, today: tree{here, filepath.Join(work, "today")}, work: work}
	if r := run(here, "sh", "-c", `git archive --prefix=release/ -o "$1/release.tar" "$0" && tar -xf "$1/release.tar" -C "$1"`, commit, work); r.status != 0 {
		return c, fmt.Errorf("cannot read the release %s. In a shallow clone, run: git fetch --unshallow\n%s", commit, r.stderr)
	}
	for _, t := range []tree{c.old, c.today} {
		if r := run(t.source, "go", "build", "-o", t.program(), "./cmd/ckptsim"); r.status != 0 {
			return c, fmt.Errorf("cannot build %s:\n%s", t.source, r.stderr)
		}
	}
	files, err := readTree(c.old.source, func(name string) bool {
		return name == "README.md" || strings.HasPrefix(name, "docs/") && strings.HasSuffix(name, ".md")
	})
	for name, text := range sorted(files) {
		c.pages = append(c.pages, newPage(name, text))
	}
	return c, err
}
