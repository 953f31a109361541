package primer

import (
	"encoding/base64"
	"io"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer/html"
)

// WriteHTML writes the primer as a part of a page that loads nothing. Its title is an h2,
// its plots are inside it, and its links are plain text.
func WriteHTML(w io.Writer) error {
	d := parse()
	for _, n := range within(d.root) {
		switch n := n.(type) {
		case *ast.Heading:
			if n.Level++; n.Level == 2 {
				n.SetAttributeString("tabindex", "-1") // so that a script can move the focus to it
			}
		case *ast.Link:
			for _, child := range children(n) {
				n.Parent().InsertBefore(n.Parent(), n, child)
			}
			n.Parent().RemoveChild(n.Parent(), n)
		case *ast.Image:
			if svg, ok := plotOf(n); ok {
				n.Destination = base64.StdEncoding.AppendEncode([]byte("data:image/svg+xml;base64,"), svg)
			} else {
				d.root.RemoveChild(d.root, n.Parent())
			}
		}
	}
	d.markdown.Renderer().AddOptions(html.WithUnsafe()) // to allow SVG in an address; the text is our own
	return d.markdown.Renderer().Render(w, d.source, d.root)
}
