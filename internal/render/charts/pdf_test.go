package charts

import (
	"bytes"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
)

func pdfOf(t *testing.T, charts ...Chart) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := WritePDF(&b, charts...); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestAPDFHasItsSizeItsFontsAndTheSameBytes(t *testing.T) {
	size, _ := ParseSize("3.5in")
	all := Layout{Size: size}.Comparison(compare(t, source(job), 1))
	pdf := pdfOf(t, all...)
	for range 3 {
		if !bytes.Equal(pdf, pdfOf(t, all...)) {
			t.Fatal("two PDFs of the same charts differ")
		}
	}
	if pages := regexp.MustCompile(`/Type /Page\n/Parent 1 0 R\n/MediaBox \[0 0 252.00 `).FindAll(pdf, -1); len(pages) != len(all) {
		t.Errorf("%d pages of %d are 3.5 inches wide", len(pages), len(all))
	}
	if fonts, files := bytes.Count(pdf, []byte("/Subtype /Type0")), bytes.Count(pdf, []byte("/FontFile2")); fonts != 2 || files != 2 || bytes.Contains(pdf, []byte("/Type1")) {
		t.Errorf("there are %d fonts, and %d are embedded", fonts, files)
	}
}

func TestAPDFsTextCanBeRead(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext is not installed")
	}
	const title = `Größe (łódź) \ Задержка αβ ≥ 对齐😀`
	read := exec.CommandContext(t.Context(), "pdftotext", "-enc", "UTF-8", "-", "-")
	read.Stdin = bytes.NewReader(pdfOf(t, Chart{Title: title}.empty("")))
	if text, err := read.Output(); err != nil || strings.Join(strings.Fields(string(text)), "") != strings.ReplaceAll(title, " ", "") {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestAnOutlineStandsOnItsBaseline(t *testing.T) {
	path, ok := glyphOutline(fonts.Lookup(labelStyle.Font, 10).Face, 'D', 10, vg.Point{X: 100, Y: 50})
	lowest, highest := vg.Inch, vg.Length(0)
	for _, part := range path {
		if part.Type != vg.CloseComp {
			lowest, highest = min(lowest, part.Pos.Y), max(highest, part.Pos.Y)
		}
	}
	if !ok || lowest != 50 || highest < 56.5 || highest > 57.5 {
		t.Errorf("a capital of 10 points reaches from %v to %v", lowest, highest)
	}
}

func TestWarnings(t *testing.T) {
	low, _ := ParseSize("3.5x1in")
	chart := Layout{Size: low, Title: new("\U0010FF01")}.Comparison(compare(t, source(job), 1))[0]
	if got := chart.Warnings(PDF); len(got) != 2 || !strings.Contains(got[0], "taller than --size") || !strings.Contains(got[1], "code points") {
		t.Errorf("got %q", got)
	}
	if chart.frame = (frame{}); chart.Warnings(SVG) != nil {
		t.Errorf("an SVG has the warnings %q", chart.Warnings(SVG))
	}
}
