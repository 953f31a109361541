// Package plain keeps users' text from acting on a terminal, a plot or a spreadsheet.
package plain

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Text returns s on one line, with control characters and those that reorder
// text spelt out as Go escapes.
func Text(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point) {
			quoted := strconv.QuoteRuneToASCII(r)
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Lines is [Text] for a message that may have several lines.
func Lines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Text(line)
	}
	return strings.Join(lines, "\n")
}

var safeInShell = regexp.MustCompile(`^[\pL\d_./:=,@%+-]+$`)

// ShellWord returns s as one word of a POSIX shell's command line. It adds quotes
// only where the shell would read s in another way.
func ShellWord(s string) string {
	if safeInShell.MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(Text(s), "'", `'\''`) + "'"
}

var negative = regexp.MustCompile(`^-\d+(\.\d+)?$`)

// Cell returns s for a field of encoding/csv. What a spreadsheet would take for
// a formula gets the apostrophe that marks text.
func Cell(s string) string {
	s = Text(s)
	if strings.IndexAny(strings.TrimSpace(s), "=+-@") == 0 && !negative.MatchString(s) {
		return "'" + s
	}
	return s
}

// Number writes v for a CSV file: all its digits, and no exponent.
func Number[T ~int | ~int64 | ~float64](v T) string {
	if whole := int64(v); T(whole) == v {
		return strconv.FormatInt(whole, 10)
	}
	return strconv.FormatFloat(float64(v), 'f', -1, 64)
}
