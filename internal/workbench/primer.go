package workbench

import (
	"bytes"

	"github.com/ckptsim/ckptsim/internal/lab/primer"
)

// primerHTML is the primer, as a part of the page.
func primerHTML() ([]byte, error) {
	html := bytes.NewBufferString(`<div class="primer">` + "\n")
	err := primer.WriteHTML(html)
	html.WriteString("</div>\n")
	return html.Bytes(), err
}
