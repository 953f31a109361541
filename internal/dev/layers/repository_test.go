package layers

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agnivade/levenshtein"
)

// walk visits the project's own files and folders, and none that a tool has made.
func walk(t *testing.T, visit func(name string, entry fs.DirEntry)) {
	t.Helper()
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "node_modules" || slices.Contains([]string{".git", "dist", "tools/flink/target"}, name)):
			return fs.SkipDir
		}
		visit(name, entry)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestNoTwoFoldersDifferByALetter(t *testing.T) {
	var folders []string
	walk(t, func(name string, entry fs.DirEntry) {
		if !entry.IsDir() {
			return
		}
		for _, other := range folders {
			if levenshtein.ComputeDistance(entry.Name(), path.Base(other)) == 1 {
				t.Errorf("%s is easily taken for %s", name, other)
			}
		}
		folders = append(folders, name)
	})
}

var (
	code       = regexp.MustCompile("(?ms)^```.*?^```|`[^`\n]*`")
	link       = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInLinks = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	checked := 0
	walk(t, func(page string, _ fs.DirEntry) {
		if path.Ext(page) != ".md" {
			return
		}
		text, _ := fs.ReadFile(repository, page)
		for _, l := range link.FindAllStringSubmatch(code.ReplaceAllString(string(text), ""), -1) {
			target, anchor := page, l[2]
			if l[1] != "" {
				target = path.Join(path.Dir(page), l[1])
			}
			if _, err := fs.Stat(repository, target); err != nil {
				t.Errorf("%s links to %s, which is not there", page, target)
			} else if anchor != "" && !slices.Contains(anchors(target), anchor) {
				t.Errorf("%s links to %s, which has no heading %s", page, target, anchor)
			}
			checked++
		}
	})
	if checked == 0 {
		t.Error("no page has a link")
	}
}

// anchors are a page's headings, as GitHub writes them in a link.
func anchors(page string) (all []string) {
	text, _ := fs.ReadFile(repository, page)
	for _, h := range heading.FindAllStringSubmatch(string(text), -1) {
		all = append(all, strings.ReplaceAll(notInLinks.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return all
}
