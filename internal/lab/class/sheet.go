package class

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/scenario/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// MaxFileSize is the largest class file, in bytes.
const MaxFileSize = yamlfile.MaxSize

// delimiters are those that spreadsheets choose, by country and by format.
const delimiters = ",;\t|"

// row is a record of the file, with its cells trimmed.
type row struct {
	at    problem.Pos
	cells []string
}

func (r row) cell(i int) string {
	if i < 0 || i >= len(r.cells) {
		return ""
	}
	return r.cells[i]
}

// sheet is a file's header and the rows under it.
type sheet struct {
	header    row
	rows      []row
	delimiter rune
}

var bracketed = regexp.MustCompile(`^(.+?) ?[(\[](?:in )?(.*)[)\]]$`)

// splitHeading parts "wait (in ms)" into a name and a unit.
func splitHeading(heading string) (name, unit string) {
	if parts := bracketed.FindStringSubmatch(heading); parts != nil {
		return parts[1], parts[2]
	}
	return heading, ""
}

func isSeed(heading string) bool {
	name, _ := splitHeading(heading)
	return lab.Fold(name) == "seed"
}

// readSheet finds the header, which is the first row with a cell "seed", and so
// the delimiter. Titles above it are passed over.
func readSheet(file string, data []byte, problems *problem.List) (sheet, bool) {
	at := problem.Pos{File: file}
	if isWorkbook(data) {
		problems.Errorf(at, "this is a spreadsheet's own file; save it as CSV")
		return sheet{}, false
	}
	text, ok := yamlfile.Text(file, data, problems)
	if !ok {
		return sheet{}, false
	}
	if i := strings.IndexRune(text, utf8.RuneError); i >= 0 {
		problems.Warnf(problem.Pos{File: file, Line: 1 + strings.Count(text[:i], "\n")},
			"this is not UTF-8, so letters with accents are garbled; save the file as CSV UTF-8")
	}
	for _, delimiter := range delimiters {
		rows, open := split(file, text, delimiter)
		i := slices.IndexFunc(rows, func(r row) bool { return len(r.cells) > 1 && slices.ContainsFunc(r.cells, isSeed) })
		if i < 0 {
			continue
		}
		if open != nil {
			problems.Errorf(*open, "a quote is opened here and not closed at the end of its cell; close it, and double any quote inside")
		}
		return sheet{rows[i], rows[i+1:], delimiter}, open == nil
	}
	problems.Errorf(at, "no row has a column named seed; start with a header such as student,seed,QUESTION,QUESTION")
	return sheet{}, false
}

// isWorkbook knows .xlsx and .ods, which are zip files, and .xls.
func isWorkbook(data []byte) bool {
	start := string(data[:min(4, len(data))])
	return start == "PK\x03\x04" || start == "\xd0\xcf\x11\xe0"
}

// split returns the rows that are not empty, up to any whose quotes are broken.
func split(file, text string, delimiter rune) (rows []row, broken *problem.Pos) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = delimiter, -1, delimiter != '\t'
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, broken
		}
		at := problem.Pos{File: file}
		if e, ok := errors.AsType[*csv.ParseError](err); ok {
			at.Line = e.StartLine
			if cells, ok = retry(text, e, delimiter); !ok {
				return rows, &at
			}
		} else {
			at.Line, _ = r.FieldPos(0)
		}
		for i, cell := range cells {
			cells[i] = clean(cell)
		}
		if slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			rows = append(rows, row{at, cells})
		}
	}
}

// retry reads a typed line such as Ann "Red" Lee,7. Only a quote inside a bare
// cell is forgiven: an unclosed one would swallow the students below it.
func retry(text string, e *csv.ParseError, delimiter rune) ([]string, bool) {
	if !errors.Is(e.Err, csv.ErrBareQuote) || e.Line != e.StartLine {
		return nil, false
	}
	line := strings.SplitN(text, "\n", e.Line+1)[e.Line-1]
	r := csv.NewReader(strings.NewReader(line))
	r.Comma, r.LazyQuotes = delimiter, true
	cells, err := r.Read()
	return cells, err == nil
}

// asText is how spreadsheets are told that a cell is text: ="007" or '007.
var asText = regexp.MustCompile(`^(?:="(.*)"|'([-+\d].*))$`)

func clean(cell string) string {
	cell = strings.Join(strings.Fields(strings.ReplaceAll(cell, "\u200b", "")), " ")
	return asText.ReplaceAllString(cell, "$1$2")
}
