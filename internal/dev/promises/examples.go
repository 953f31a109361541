package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// commandLines find the commands of a block, by its fence. A line goes on after a backslash.
var commandLines = map[string]*regexp.Regexp{
	"console": regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)`),
	"sh":      regexp.MustCompile(`(?m)^(ckptsim (?:.*\\\n)*.*)`),
}

// needsServer matches the commands that are a server, or call one.
var needsServer = regexp.MustCompile(`://|ckptsim serve\b`)

// checkExamples compares how the examples end. Their figures and sentences may change.
func checkExamples(c comparison, t *tally) error {
	for _, p := range c.pages {
		old, today := filepath.Join(c.work, "examples", "old", p.name), filepath.Join(c.work, "examples", "today", p.name)
		for _, dir := range []string{old, today} {
			if err := os.MkdirAll(dir, 0o777); err != nil {
				return err
			}
		}
		for _, block := range fencedBlock.FindAllStringSubmatch(p.text, -1) {
			fence, body := block[1], block[2]
			if _, name, ok := strings.Cut(fence, " file="); ok {
				if err := errors.Join(writeFile(old, name, body), writeFile(today, name, body)); err != nil {
					return err
				}
			} else if lines := commandLines[fence]; lines != nil {
				for _, command := range slices.DeleteFunc(matches(lines, 1, body), needsServer.MatchString) {
					if err := c.copyNamedFiles(t, command, old, today); err != nil {
						return err
					}
					then, now := c.old.shell(old, command), c.today.shell(today, command)
					t.require(now.status == then.status, failedExample(p, command, then, now))
				}
			}
		}
		if err := c.checkWritten(t, p, old, today); err != nil {
			return err
		}
	}
	return nil
}

func (t tree) shell(dir, command string) result {
	return run(dir, "bash", "-o", "pipefail", "-c", `PATH="$0:$PATH"; `+command, t.bin)
}

func writeFile(dir, name, text string) error {
	to := filepath.Join(dir, name)
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.WriteFile(to, []byte(text), 0o666))
}

// copyNamedFiles gives a command the release's files that it names. They must still be in a clone, too.
func (c comparison) copyNamedFiles(t *tally, command string, dirs ...string) error {
	for _, name := range strings.Fields(command) {
		data, err := os.ReadFile(filepath.Join(c.old.source, name))
		if err != nil {
			continue // the word is no file
		}
		for _, dir := range dirs {
			if err := writeFile(dir, name, string(data)); err != nil {
				return err
			}
		}
		var gone []string
		for at := name; !exists(c.today.source, at); at = path.Dir(at) {
			gone = append(gone, at)
		}
		t.require(len(gone) == 0, lost("", "an example reads "+name, gone...))
	}
	return nil
}

func failedExample(p page, command string, then, now result) breakage {
	what := fmt.Sprintf("%s: `%s` ends with status %d, not %d", p.name, command, now.status, then.status)
	words := strings.Fields(command)
	_, refusal, refused := strings.Cut(now.stderr, "ckptsim: ")
	if grep := slices.Index(words, "grep"); !refused && grep >= 0 && grep+1 < len(words) {
		return lost("", what, strings.Trim(words[grep+1], `'"`)) // the text that it looks for
	}
	if !refused && now.status == 1 && len(words) > 1 { // it works, but judges otherwise
		return breakage{what, words[1:2], []string{"status 1"}}
	}
	// The thing that is lost is an argument that the refusal names.
	refusal, _, _ = strings.Cut(refusal, "\n")
	named := slices.DeleteFunc(words[1:], func(w string) bool { return !hasWord(refusal, w) })
	return lost("", what+"\n"+strings.TrimSpace(now.stderr), append(named, command)...)
}

// checkWritten looks for the files that a page's examples wrote, if the docs show their names.
func (c comparison) checkWritten(t *tally, p page, old, today string) error {
	files, err := readTree(old, func(string) bool { return true })
	for name := range sorted(files) {
		base := path.Base(name)
		if stem := strings.TrimSuffix(base, path.Ext(base)); c.shows(base) || c.shows(stem) {
			t.require(exists(today, name), lost("", fmt.Sprintf("%s: the examples no longer write %s", p.name, name), base, stem))
		}
	}
	return err
}
