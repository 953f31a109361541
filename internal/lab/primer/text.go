package primer

import (
	"fmt"
	"io"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"github.com/ckptsim/ckptsim/internal/text/layout"
)

const indent = "    "

// WriteText writes the primer for a terminal.
func WriteText(w io.Writer) {
	d := parse()
	var blocks []string
	for _, n := range children(d.root) {
		if block := d.block(n); block != "" {
			blocks = append(blocks, block)
		}
	}
	fmt.Fprint(w, strings.Join(blocks, "\n"))
}

// block lays out a heading, a paragraph or the like. It ends in a newline, unless it is empty.
func (d document) block(n ast.Node) string {
	var b strings.Builder
	switch n := n.(type) {
	case *ast.Heading:
		words, rule := d.words(n), "-"
		if n.Level == 1 {
			rule = "="
		}
		return words + "\n" + strings.Repeat(rule, len(words)) + "\n"
	case *ast.FencedCodeBlock:
		for line := range strings.Lines(string(n.Lines().Value(d.source))) {
			b.WriteString(indent + line)
		}
	case *ast.List:
		for _, item := range children(n) {
			b.WriteString(layout.Paragraph("- ", d.words(item)))
		}
	case *ast.Blockquote:
		return layout.Paragraph(indent, d.words(n))
	case *tables.Table:
		return d.table(n).String()
	default:
		return d.paragraph(n)
	}
	return b.String()
}

func (d document) paragraph(n ast.Node) string {
	picture, ok := n.FirstChild().(*ast.Image)
	if !ok {
		return layout.Paragraph("", d.words(n))
	}
	if _, ok := plotOf(picture); !ok {
		return ""
	}
	return layout.Paragraph(indent, "[Picture, in the primer of `ckptsim serve`: "+d.words(n)+"]")
}

func (d document) table(n *tables.Table) *layout.Table {
	t, rows := layout.New(), children(n)
	for _, heading := range children(rows[0]) {
		t.Columns = append(t.Columns, layout.Left(d.words(heading)))
	}
	for _, row := range rows[1:] {
		var cells []string
		for _, cell := range children(row) {
			cells = append(cells, d.words(cell))
		}
		t.Row(cells...)
	}
	return t
}

// words is a node's text on one line. Of the markup it keeps only the backquotes, as the labs do.
func (d document) words(n ast.Node) (words string) {
	for _, child := range children(n) {
		words += d.words(child)
	}
	switch n := n.(type) {
	case *ast.CodeSpan:
		return "`" + words + "`"
	case *ast.Text:
		if words = string(n.Value(d.source)); n.SoftLineBreak() {
			words += " "
		}
	}
	return words
}
