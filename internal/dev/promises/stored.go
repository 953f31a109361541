package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
)

var (
	labFile      = regexp.MustCompile(`(?m)^questions:`)
	scenarioFile = regexp.MustCompile(`(?m)^vertices:`)
	// A lab of the course has its number in the name of its file, as in 04b-timeout-b.yaml.
	courseFile = regexp.MustCompile(`^internal/lab/\w+/0*(\d\w*)-(.*)\.yaml$`)
	// Frozen files stand for what users have stored, and tests check each value in them.
	frozenFile = regexp.MustCompile(`/testdata/format-1|^internal/dev/(released|promises)/testdata/.*\.(yaml|json|gz|go)$`)
	number     = regexp.MustCompile(`\d+`)
)

// checkNames checks the built-in scenarios, and that a lab's name or number and a seed pose the same problem.
func checkNames(c comparison, t *tally) error {
	var list struct{ Scenarios []struct{ Name string } }
	if err := json.Unmarshal([]byte(c.ask(c.old, "list", "--format", "json").stdout), &list); err != nil {
		return err
	}
	for _, s := range list.Scenarios {
		t.require(c.ask(c.today, "show", s.Name).status == 0, lost("scenario", "the scenario "+s.Name, s.Name))
	}
	files, err := readTree(c.old.source, courseFile.MatchString)
	for file := range sorted(files) {
		for _, name := range courseFile.FindStringSubmatch(file)[1:] {
			then := c.problem(c.old, name)
			if then == "" {
				return fmt.Errorf("the release has no lab %s", name)
			}
			t.require(c.problem(c.today, name) == then, lost("lab", "`lab "+name+"` is gone, or poses another problem", name, "lab "+name))
		}
	}
	return err
}

// problem is the numbers and the question ids that a lab poses for one seed, or "" if it does not open.
func (c comparison) problem(t tree, lab string) string {
	var sheet struct {
		Story     string
		Questions []struct{ ID string }
	}
	if json.Unmarshal([]byte(c.ask(t, "lab", lab, "--seed", "7", "--format", "json").stdout), &sheet) != nil {
		return ""
	}
	return fmt.Sprint(number.FindAllString(sheet.Story, -1), sheet.Questions)
}

// checkStored opens each file of the release that its own program opens. No changelog excuses a failure.
func checkStored(c comparison, t *tally) error {
	files, err := readTree(c.old.source, func(name string) bool {
		return slices.Contains([]string{".yaml", ".json", ".gz"}, path.Ext(name))
	})
	if err != nil {
		return err
	}
	opens := func(what string, args ...string) {
		r := c.ask(c.today, args...)
		t.require(r.answered(), breakage{what: what + " no longer opens:\n" + r.stderr})
	}
	for name, text := range sorted(files) {
		switch {
		case path.Ext(name) != ".yaml":
			imported := c.ask(c.old, "import", name)
			if imported.status != 0 {
				continue
			}
			opens(name, "import", name)
			if err := writeFile(c.work, "imported.yaml", imported.stdout); err != nil {
				return err
			}
			opens("the release's import of "+name, "check", filepath.Join(c.work, "imported.yaml"))
		case labFile.MatchString(text):
			if then := c.problem(c.old, name); then != "" {
				t.require(c.problem(c.today, name) == then, breakage{what: name + " no longer opens, or poses another problem"})
				opens(name, "lab", name, "--solve")
			}
		case scenarioFile.MatchString(text) && c.ask(c.old, "check", name).status == 0:
			opens(name, "check", name)
		}
	}
	return c.checkFrozen(t)
}

// checkFrozen lets a frozen file move, but not change.
func (c comparison) checkFrozen(t *tally) error {
	then, err := readTree(c.old.source, frozenFile.MatchString)
	if err != nil {
		return err
	}
	now, err := readTree(c.today.source, frozenFile.MatchString)
	for name, text := range sorted(then) {
		t.require(slices.Contains(slices.Collect(maps.Values(now)), text), breakage{what: name + " was edited or deleted. Restore it, and change the code instead"})
	}
	return err
}
