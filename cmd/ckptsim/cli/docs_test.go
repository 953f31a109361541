package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestDocs runs the `console` blocks of the manual. A page's commands share a
// folder, which holds the repository's folders that the page mentions, and each
// block of the page whose fence ends in file=NAME. UPDATE=1 refreshes the output.
func TestDocs(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need a POSIX shell")
	}
	pages, _ := filepath.Glob(filepath.Join(root(t), "docs", "*.md"))
	readme, _ := filepath.Glob(filepath.Join(root(t), "README.md"))
	for _, path := range append(readme, pages...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			checkPage(t, path)
		})
	}
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	// A prompt line goes on after a backslash. Its output runs to the next one.
	promptLine = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
	// notRun are the commands that build or fetch the program.
	notRun = regexp.MustCompile(`^(go|git|cd) `)
)

func checkPage(t *testing.T, path string) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(string(data), "\r\n", "\n")
	sh := &shell{t: t, dir: t.TempDir()}
	refreshed := fencedBlock.ReplaceAllStringFunc(page, func(block string) string {
		parts := fencedBlock.FindStringSubmatch(block)
		fence, body := parts[1], parts[2]
		if _, name, ok := strings.Cut(fence, " file="); ok {
			if err := os.WriteFile(filepath.Join(sh.dir, name), []byte(body), 0o666); err != nil {
				t.Fatal(err)
			}
		} else if fence == "console" {
			body = sh.transcript(body)
		}
		return "```" + fence + "\n" + body + "```"
	})
	if updating && refreshed != page {
		if err := os.WriteFile(path, []byte(refreshed), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// shell runs a page's commands one after another.
type shell struct {
	t      *testing.T
	dir    string
	status int // of the last command
}

// transcript checks a block, and returns it with fresh output.
func (sh *shell) transcript(block string) string {
	shown := promptLine.Split(block, -1)
	fresh := shown[0]
	for i, prompt := range promptLine.FindAllStringSubmatch(block, -1) {
		fresh += prompt[0] + sh.check(prompt[1], shown[i+1])
	}
	return fresh
}

func (sh *shell) check(command, shown string) (fresh string) {
	command = strings.ReplaceAll(command, "go run ./cmd/ckptsim", "ckptsim")
	if notRun.MatchString(command) {
		return shown
	}
	if strings.Contains(command, "://") {
		sh.t.Errorf("$ %s\nneeds a server: put it in an `sh` block, which is not run", command)
		return shown
	}
	output := sh.run(command)
	want, got := linesOf(shown), linesOf(output)
	// A command may fail only where the page shows what it then says.
	showsAny := slices.ContainsFunc(want, func(line string) bool { return line != skip })
	refusal := regexp.MustCompile(`(?m)^ckptsim: `)
	if sh.status != 0 && (!showsAny || sh.status > 2 || refusal.MatchString(output) && !refusal.MatchString(shown)) {
		sh.t.Errorf("$ %s\nexit status %d:\n%s", command, sh.status, output)
		return shown
	}
	if _, ok := align(want, got, func(line string) string { return line }); ok || !showsAny {
		return shown
	}
	if updating {
		aligned, ok := align(want, got, shape)
		if !slices.Contains(want, skip) {
			aligned, ok = got, true
		}
		if ok {
			return strings.Join(aligned, "\n") + shown[len(strings.TrimRight(shown, "\n")):]
		}
	}
	sh.t.Errorf("$ %s\nthe page shows:\n%s\nbut it prints (UPDATE=1 refreshes figures):\n%s", command, shown, output)
	return shown
}

func (sh *shell) run(command string) string {
	folders, _ := os.ReadDir(root(sh.t))
	for _, folder := range folders {
		to := filepath.Join(sh.dir, folder.Name())
		if _, err := os.Stat(to); err != nil && folder.IsDir() && strings.Contains(command, folder.Name()+"/") {
			if err := os.CopyFS(to, os.DirFS(filepath.Join(root(sh.t), folder.Name()))); err != nil {
				sh.t.Fatal(err)
			}
		}
	}
	// The first part lets an example say `echo $?`.
	cmd := exec.CommandContext(sh.t.Context(), "sh", "-c", fmt.Sprintf("(exit %d); %s", sh.status, command))
	cmd.Dir = sh.dir
	output, err := cmd.CombinedOutput()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		sh.t.Fatal(err)
	}
	sh.status = int(uint8(cmd.ProcessState.ExitCode()))
	return string(output)
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimRight(text, "\n")) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return lines
}

// skip stands for any number of lines.
const skip = "..."

// align matches want's lines with got's by their keys, and returns want with
// got's lines in place of its own.
func align(want, got []string, key func(string) string) (aligned []string, ok bool) {
	if len(want) == 0 {
		return nil, len(got) == 0
	}
	if want[0] != skip {
		if len(got) == 0 || key(want[0]) != key(got[0]) {
			return nil, false
		}
		rest, ok := align(want[1:], got[1:], key)
		return append([]string{got[0]}, rest...), ok
	}
	for skipped := range len(got) + 1 {
		if rest, ok := align(want[1:], got[skipped:], key); ok {
			return append([]string{skip}, rest...), true
		}
	}
	return nil, false
}

var (
	figure  = regexp.MustCompile(`\d[\d,.]*( ?([num]?s|min|h|[KMGTk]?i?B)\b)?`)
	padding = regexp.MustCompile(`[ -]+`)
)

// shape is a line without its figures and its padding.
func shape(line string) string {
	return strings.TrimSpace(padding.ReplaceAllString(figure.ReplaceAllString(line, "#"), " "))
}

func TestAlignRefreshesOnlyFigures(t *testing.T) {
	got := []string{"title", "aligned   3.1 s", "unaligned  9 ms", "end"}
	for _, c := range []struct{ want, exact, refreshed string }{
		{"...|unaligned  9 ms|...", "...|unaligned  9 ms|...", ""},
		{"title|...|end", "title|...|end", ""},
		{"...|aligned 990 ms|...", "", "...|aligned   3.1 s|..."},
		{"...|timeout 1 s|...", "", ""},
		{"...|unaligned  9 ms", "", ""},
		{"aligned   3.1 s|...", "", ""},
	} {
		match := func(key func(string) string) string {
			if aligned, ok := align(strings.Split(c.want, "|"), got, key); ok {
				return strings.Join(aligned, "|")
			}
			return ""
		}
		if exact, refreshed := match(strings.Clone), match(shape); exact != c.exact || refreshed != cmp.Or(c.refreshed, c.exact) {
			t.Errorf("%q matches as %q and refreshes to %q", c.want, exact, refreshed)
		}
	}
}
