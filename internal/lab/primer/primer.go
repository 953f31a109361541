// Package primer shows docs/primer.md, which is inside the program, on a page or in a terminal.
package primer

import (
	"path"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/ckptsim/ckptsim"
)

const file = "docs/primer.md"

// document is the primer's tree. Its nodes point into the source.
type document struct {
	markdown goldmark.Markdown
	source   []byte
	root     ast.Node
}

func parse() document {
	d := document{markdown: goldmark.New(goldmark.WithExtensions(extension.Table))}
	d.source, _ = ckptsim.Primer.ReadFile(file) // it is embedded
	d.root = d.markdown.Parser().Parse(text.NewReader(d.source))
	return d
}

// within lists a node and all that it holds, in the order of the text.
func within(n ast.Node) []ast.Node {
	all := []ast.Node{n}
	for _, child := range children(n) {
		all = append(all, within(child)...)
	}
	return all
}

func children(n ast.Node) (all []ast.Node) {
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		all = append(all, child)
	}
	return all
}

// plotOf returns a picture as SVG, which is far smaller than the PNG file that the text names.
// It is false for a screenshot, which the program does not carry.
func plotOf(picture *ast.Image) ([]byte, bool) {
	name := path.Join(path.Dir(file), strings.TrimSuffix(string(picture.Destination), ".png")+".svg")
	svg, err := ckptsim.Primer.ReadFile(name)
	return svg, err == nil
}
