package lab

import (
	"fmt"
	"html/template"
	"regexp"
	"strings"
	"unicode/utf8"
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
			html += drawing(block)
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

// drawing drops the indent, and tells the page's style how wide the rest is, so that it can fit a narrow screen.
func drawing(block string) template.HTML {
	lines := strings.Split(block, "\n")
	indent, columns := len(block), 0
	for _, line := range lines {
		indent = min(indent, len(line)-len(strings.TrimLeft(line, " ")))
	}
	for i, line := range lines {
		lines[i] = line[indent:]
		columns = max(columns, utf8.RuneCountInString(lines[i]))
	}
	return template.HTML(fmt.Sprintf("<pre style=\"--columns: %d\">%s</pre>\n", columns, template.HTMLEscapeString(strings.Join(lines, "\n"))))
}

// inline escapes a text, and sets what stands between backquotes as code.
func inline(text string) template.HTML {
	return template.HTML(codeSpan.ReplaceAllString(template.HTMLEscapeString(text), "<code>$1</code>"))
}
