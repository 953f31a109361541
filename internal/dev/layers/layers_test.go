package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// layers lists the project's folders from the bottom up. A package may import
// those of its own folder, and those of a lower layer.
var layers = [][]string{
	{".", "sim", "internal/text", "internal/stats", "internal/host"},
	{"model/barrier"},
	{"internal/trace"},
	{"model"},
	{"internal/input"},
	{"scenarios"},
	{"internal/input/check"}, // a command's work, which takes the same options as package scenarios
	{"internal/experiment"},
	{"scenarios/evaluate"},
	{"internal/analysis"},
	{"internal/render"},
	{"internal/importer", "internal/lab"},
	{"internal/workbench"},
	{"cmd"},
	{"internal/dev", "bench", "examples"}, // on top, so that none of it gets into the binary
}

const (
	module = "github.com/ckptsim/ckptsim/"
	// maxInternalFolders keeps the architecture readable from one listing.
	maxInternalFolders = 12
)

var repository = os.DirFS("../../..")

// folderOf finds the listed folder that holds a package, and that folder's layer.
func folderOf(pkg string) (folder string, layer int, listed bool) {
	for folder = pkg; folder != "." || pkg == "."; folder = path.Dir(folder) { // the top holds no other package
		if layer = slices.IndexFunc(layers, func(l []string) bool { return slices.Contains(l, folder) }); layer >= 0 {
			return folder, layer, true
		}
	}
	return "", 0, false
}

func mayImport(pkg, imported string) bool {
	from, fromLayer, _ := folderOf(pkg)
	to, toLayer, listed := folderOf(imported)
	return listed && (from == to || toLayer < fromLayer)
}

// Tests are exempt: they may use any layer to set a case up.
func TestImportsGoOneWay(t *testing.T) {
	checked := 0
	walk(t, func(file string, _ fs.DirEntry) {
		if !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") || slices.Contains(strings.Split(file, "/"), "testdata") {
			return
		}
		if _, _, listed := folderOf(path.Dir(file)); !listed {
			t.Errorf("%s is in no layer; move it, or list its folder", file)
			return
		}
		for _, imported := range projectImports(t, file) {
			if checked++; !mayImport(path.Dir(file), imported) {
				t.Errorf("%s imports %s, which is not in a lower layer", file, imported)
			}
		}
	})
	if checked == 0 {
		t.Fatal("checked no imports")
	}
}

// projectImports returns the project's own packages that a file imports, as folders.
func projectImports(t *testing.T, file string) (imports []string) {
	source, err := fs.ReadFile(repository, file)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range parsed.Imports {
		if pkg, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ours {
			imports = append(imports, pkg)
		}
	}
	return imports
}

func TestTheRuleRefusesWrongImports(t *testing.T) {
	for pkg, imported := range map[string]string{
		"internal/text/units": "model",
		"model/barrier":       "model",
		"internal/importer":   "internal/lab",
		"cmd/ckptsim/cli":     "internal/dev/accuracy",
		"internal/lab":        "internal/unlisted",
	} {
		if mayImport(pkg, imported) {
			t.Errorf("%s may import %s", pkg, imported)
		}
	}
}

func TestInternalHasFewFolders(t *testing.T) {
	entries, err := fs.ReadDir(repository, "internal")
	if err != nil {
		t.Fatal(err)
	}
	if folders := slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() }); len(folders) > maxInternalFolders {
		t.Errorf("internal has %d folders, and may have %d; put the new package into one of the groups", len(folders), maxInternalFolders)
	}
}
