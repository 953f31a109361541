package workbench

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"path"
	"sync"

	"github.com/ckptsim/ckptsim/internal/host/version"
	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/render/report"
)

//go:embed web/*.html web/*.css web/*.js
var web embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(lab.HTMLFunctions()).Funcs(template.FuncMap{"evidence": evidence}).ParseFS(web, "web/*.html"))
})

// Engine says where the page finds its [Bench].
type Engine string

// The engines.
const (
	// Server is the one that the page came from.
	Server Engine = "server"
	// Worker runs WebAssembly in the browser. Beside the [Files] it needs the
	// gzipped program cmd/ckptsim-wasm as [EngineFile], and Go's wasm_exec.js.
	Worker Engine = "worker"
)

// EngineFile does not end in .gz, because some web servers would then unpack it on the way and others not.
const EngineFile = "engine.bin"

// policy has the browser refuse any script but the page's own, and any request to another origin.
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'; " +
	"style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"

// Files returns the page, its scripts and its styles, by name. They all lie in one folder.
func Files(engine Engine) (map[string][]byte, error) {
	files := report.Assets()
	entries, err := fs.ReadDir(web, "web")
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if path.Ext(e.Name()) != ".html" {
			if files[e.Name()], err = web.ReadFile("web/" + e.Name()); err != nil {
				return nil, err
			}
		}
	}
	var page bytes.Buffer
	err = templates().ExecuteTemplate(&page, "index.html", struct {
		Engine          Engine
		Policy, Version string
		Glossary        template.HTML
	}{engine, policy, version.Number, report.Glossary()})
	files["index.html"] = page.Bytes()
	return files, err
}
