package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed web/*.html web/*.css web/*.js
var web embed.FS

// The files of each kind, in the order of the page. A module comes after those that it imports.
var (
	styleSheets = []string{"page.css", "tables.css", "conclusion.css", "player.css", "stage.css", "print.css"}
	modules     = []string{
		"format.js", "dom.js", "names.js", "gauges.js", "clock.js", "layout.js", "motion.js", "nodes.js", "lanes.js",
		"store.js", "stage.js", "inspect.js", "panel.js", "timeline.js", "player.js", "deck.js",
		"tables.js", "save.js", "terms.js", "sections.js",
	}
)

// assets is what every page has, whatever its scenario.
type assets struct {
	Style  template.CSS
	Script template.JS
	// Policy has the browser refuse any other script, and any request.
	Policy string
}

var templates = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(web, "web/*.html")) })

var pageAssets = sync.OnceValue(func() assets {
	// Joined, the modules are one, and need no imports.
	script := regexp.MustCompile(`(?m)^import [^;]*;\n`).ReplaceAllString(join(append(slices.Clone(modules), "main.js")), "")
	hash := sha256.Sum256([]byte(script))
	return assets{
		Style:  template.CSS(join(styleSheets)),
		Script: template.JS(script),
		Policy: "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" +
			base64.StdEncoding.EncodeToString(hash[:]) + "'",
	}
})

// Assets are the files, by name, that another page needs to show [Sections]:
// report.css, and JavaScript modules, of which sections.js is the way in.
func Assets() map[string][]byte {
	files := map[string][]byte{"report.css": []byte(join(styleSheets))}
	for _, name := range modules {
		files[name] = []byte(join([]string{name}))
	}
	return files
}

// Glossary is the HTML that explains Flink's terms.
func Glossary() template.HTML { return template.HTML(join([]string{"glossary.html"})) }

func join(names []string) string {
	var b strings.Builder
	for _, name := range names {
		text, err := web.ReadFile("web/" + name)
		if err != nil {
			panic(err)
		}
		b.Write(text)
	}
	// A checkout on Windows may have CRLF, which a browser drops before it hashes.
	return strings.ReplaceAll(b.String(), "\r\n", "\n")
}
