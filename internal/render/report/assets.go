package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"regexp"
	"strings"
)

//go:embed web/*.html web/*.css web/*.js
var web embed.FS

// The files of each kind, in the order of the page. A script comes after those that it imports.
var (
	styleSheets = []string{"page.css", "player.css", "stage.css"}
	scripts     = []string{
		"format.js", "dom.js", "clock.js", "layout.js", "motion.js", "nodes.js", "lanes.js",
		"store.js", "stage.js", "inspect.js", "panel.js", "timeline.js", "player.js", "main.js",
	}
)

// assets is what every page has, whatever its scenario.
type assets struct {
	Style  template.CSS
	Script template.JS
	// Policy has the browser refuse any other script, and any request.
	Policy string
}

func loadAssets() (*template.Template, assets) {
	// Joined, the modules are one, and need no imports.
	script := regexp.MustCompile(`(?m)^import [^;]*;\n`).ReplaceAllString(join(scripts), "")
	hash := sha256.Sum256([]byte(script))
	return template.Must(template.ParseFS(web, "web/*.html")), assets{
		Style:  template.CSS(join(styleSheets)),
		Script: template.JS(script),
		Policy: "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" +
			base64.StdEncoding.EncodeToString(hash[:]) + "'",
	}
}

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
