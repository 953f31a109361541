package layout

import (
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/ckptsim/ckptsim/internal/text/plain"
)

// Paragraph wraps s to [Width] and ends it with a newline. Its first line starts
// with lead, and the others are indented as far.
func Paragraph(lead, s string) string {
	lead = plain.Text(lead)
	indent := min(width(lead), Width/2)
	body := wrap(plain.Text(strings.Join(strings.Fields(s), " ")), Width-indent)
	if width(lead) > indent {
		lead = wrap(strings.TrimSpace(lead), Width) + "\n" + strings.Repeat(" ", indent)
	}
	return lead + strings.ReplaceAll(body, "\n", "\n"+strings.Repeat(" ", indent)) + "\n"
}

func width(s string) int { return text.StringWidthWithoutEscSequences(s) }

// wrap breaks each line of s at spaces, and inside a word only if it must. The
// library's own wrapping counts a wide character as one column in places.
func wrap(s string, limit int) string {
	var lines []string
	for line := range strings.SplitSeq(s, "\n") {
		for rest := []rune(line); ; {
			n := fitting(rest, limit)
			lines = append(lines, strings.TrimRight(string(rest[:n]), " "))
			if rest = rest[n:]; len(rest) == 0 {
				break
			}
		}
	}
	return strings.Join(lines, "\n")
}

// fitting counts the runes that go on the next line, with the space that ends it.
func fitting(line []rune, limit int) int {
	used := 0
	for i, r := range line {
		if used += text.RuneWidth(r); used <= limit || i == 0 {
			continue
		}
		for j, r := range slices.Backward(line[1 : i+1]) {
			if r == ' ' {
				return j + 2
			}
		}
		return i
	}
	return len(line)
}
