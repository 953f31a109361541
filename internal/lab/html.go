package lab

import (
	"html/template"
	"regexp"
	"strings"
)

var (
	blankLine = regexp.MustCompile(`\n\s*\n`)
	codeSpan  = regexp.MustCompile("`([^`]+)`")
)

// HTMLFunctions let a template show a lab's texts.
func HTMLFunctions() template.FuncMap { return template.FuncMap{"prose": prose, "inline": inline} }

// prose turns a lab's text into HTML: paragraphs, lists with a dash, and indented drawings.
func prose(text string) template.HTML {
	var html template.HTML
	for _, block := range blankLine.Split(strings.Trim(text, "\n"), -1) {
		if strings.HasPrefix(block, "  ") {
			html += "<pre>" + template.HTML(template.HTMLEscapeString(block)) + "</pre>\n"
			continue
		}
		parts := strings.Split("\n"+block, "\n- ")
		if paragraph := strings.TrimSpace(parts[0]); paragraph != "" {
			html += "<p>" + inline(paragraph) + "</p>\n"
		}
		var items template.HTML
		for _, item := range parts[1:] {
			items += "<li>" + inline(item) + "</li>\n"
		}
		if items != "" {
			html += "<ul>\n" + items + "</ul>\n"
		}
	}
	return html
}

// inline escapes a text, and sets what stands between backquotes as code.
func inline(text string) template.HTML {
	return template.HTML(codeSpan.ReplaceAllString(template.HTMLEscapeString(text), "<code>$1</code>"))
}
