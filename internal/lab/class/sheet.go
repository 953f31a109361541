package class

import (
	"encoding/csv"
	"errors"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ckptsim/ckptsim/internal/scenario/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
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

// pick returns the cells of some columns.
func (r row) pick(columns []column) []string {
	cells := []string{}
	for _, col := range columns {
		cells = append(cells, r.cell(col.index))
	}
	return cells
}

// sheet is a file's header and the rows under it.
type sheet struct {
	header    row
	rows      []row
	delimiter rune
}

// students returns the rows under the header, but for those that are plainly no student's.
func (s sheet) students(problems *problem.List) (rows []row) {
	if len(s.rows) > maxStudents {
		problems.Errorf(s.rows[maxStudents].at, "there are more rows than the limit of %s; split the file", units.Count(maxStudents))
		return nil
	}
	for _, r := range s.rows {
		switch {
		case slices.Equal(r.cells, s.header.cells): // two files, joined
		case summed.MatchString(r.cell(0)):
			problems.Warnf(r.at, "%s is taken for a row of sums, and is left out", units.Quote(r.cell(0)))
		default:
			rows = append(rows, r)
		}
	}
	return rows
}

// Moodle ends with "Overall average", and Canvas begins with "Points Possible".
var summed = regexp.MustCompile(`(?i)^((grand |overall |group )?(totals?|sum|average)|points possible):?$`)

// mostTitles bounds the rows above the header.
const mostTitles = 50

// readSheet finds the header, and so the delimiter: it is the first row with the
// highest score. Titles above it are passed over. If none scores, the error is noHeader.
func readSheet(file string, data []byte, score func(row) int, noHeader string, problems *problem.List) (sheet, bool) {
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
	var best sheet
	var highest int
	var unclosed *problem.Pos
	for _, delimiter := range delimiters {
		rows, open := split(file, text, delimiter)
		for i, r := range rows[:min(len(rows), mostTitles+1)] {
			if n := score(r); n > highest {
				best, highest, unclosed = sheet{r, rows[i+1:], delimiter}, n, open
			}
		}
	}
	switch {
	case highest == 0:
		problems.Errorf(at, "%s", noHeader)
	case unclosed != nil:
		problems.Errorf(*unclosed, "a quote is opened here and not closed at the end of its cell; close it, and double any quote inside")
	}
	return best, !problems.Failed()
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

// paragraphs is a cell of rich text, as Canvas's New Quizzes export a choice or an essay.
var paragraphs, tags = regexp.MustCompile(`(?s)^<p\b.*</p>\s*$`), regexp.MustCompile(`<[^<>]*>`)

func clean(cell string) string {
	if paragraphs.MatchString(cell) {
		// Two paragraphs, 4 and 5, must not become 45.
		cell = html.UnescapeString(tags.ReplaceAllString(strings.NewReplacer("</p>", " ", "<br", " <br").Replace(cell), ""))
	}
	cell = strings.Join(strings.Fields(strings.ReplaceAll(cell, "\u200b", "")), " ")
	return asText.ReplaceAllString(cell, "$1$2")
}
