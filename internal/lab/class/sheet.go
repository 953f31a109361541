package class

import (
	"encoding/csv"
	"errors"
	"html"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// MaxFileSize is the largest class file, in bytes.
const MaxFileSize = yamlfile.MaxSize

// delimiters are those that spreadsheets choose, by country and by format. The comma
// comes last, since names and numbers hold it too, and so a file of one column has it.
const delimiters = "\t;|,"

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

func (r row) filled() int { return len(slices.DeleteFunc(slices.Clone(r.cells), isBlank)) }

// fills reports whether the row has something in any of the columns.
func (r row) fills(columns []column) bool { return row{cells: r.pick(columns)}.filled() > 0 }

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
	titles    []row // above the header
	header    row
	headings  int // of its cells, those that are known
	rows      []row
	delimiter rune
	unclosed  *problem.Pos // where a broken quote ends the rows, if one does
}

// students returns the rows under the header, but for those that are plainly no
// student's. The columns are those that tell students apart.
func (s sheet) students(who []column, problems *problem.List) (rows []row) {
	if len(s.rows) > maxStudents {
		problems.Errorf(s.rows[maxStudents].at, "there are more rows than the limit of %s; split the file", units.Count(maxStudents))
		return nil
	}
	// Every row may end in a delimiter. If only one is longer, its cells have shifted.
	width := math.MaxInt
	for _, r := range s.rows {
		width = min(width, max(len(r.cells), len(s.header.cells)))
	}
	for _, r := range s.rows {
		// Sum is a surname too, but a student has an id or a first name beside it.
		isSomebody := slices.ContainsFunc(who, func(col column) bool { return col.index > 0 && !isBlank(r.cell(col.index)) })
		switch {
		case slices.Equal(r.cells, s.header.cells): // two files, joined
		case summed.MatchString(r.cell(0)) && !isSomebody:
			problems.Warnf(r.at, "%s is taken for a row of sums, and is left out; if it is a student, give them a seed in a column of its own", units.Quote(r.cell(0)))
		case len(r.cells) > width || strings.Join(r.cells[min(len(r.cells), len(s.header.cells)):], "") != "":
			problems.Errorf(r.at, "this row has more cells than the header; put a cell that holds %q in quotes, write 2.5 for 2,5, or remove the delimiter at its end", s.delimiter)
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

// readSheet finds the header and the delimiter. If no cell is a heading, the error is noHeader.
func readSheet(file string, data []byte, isHeading func(cell string) bool, noHeader string, problems *problem.List) (sheet, bool) {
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
		problems.Errorf(problem.Pos{File: file, Line: 1 + strings.Count(text[:i], "\n")},
			`this is not UTF-8, so names with accents would be garbled; save the file as UTF-8, which Excel calls "CSV UTF-8"`)
		return sheet{}, false
	}
	var s sheet
	for _, delimiter := range delimiters {
		// A later delimiter must find a better header, on another line. The same line would only be cut finer.
		next := sheetOf(file, text, delimiter, isHeading)
		if !s.isTable() || next.headings > s.headings && next.header.at != s.header.at {
			s = next
		}
	}
	for _, r := range s.titles {
		if r.filled() >= max(2, s.header.filled()) {
			problems.Warnf(r.at, "this row is above the header, at line %d, and is left out as a title", s.header.at.Line)
		}
	}
	switch {
	case s.unclosed != nil:
		problems.Errorf(*s.unclosed, "a quote is opened here and not closed at the end of its cell; close it, and double any quote inside")
	case s.header.cells == nil:
		problems.Errorf(at, "%s", noHeader)
	}
	return s, !problems.Failed()
}

// sheetOf takes the first row with the most headings for the header.
func sheetOf(file, text string, delimiter rune, isHeading func(cell string) bool) sheet {
	rows, unclosed := split(file, text, delimiter)
	s := sheet{delimiter: delimiter, unclosed: unclosed}
	for i, r := range rows[:min(len(rows), mostTitles+1)] {
		headings := 0
		for _, cell := range r.cells {
			if !strings.Contains(cell, "@") && isHeading(cell) { // student@mail.example is no heading
				headings++
			}
		}
		// Of two rows with as many, a title such as "Student list" has fewer cells.
		if headings > s.headings || headings > 0 && headings == s.headings && s.header.filled() == 1 && r.filled() > 1 {
			s.titles, s.header, s.rows, s.headings = rows[:i], r, rows[i+1:], headings
		}
	}
	return s
}

// isTable reports whether the delimiter splits the header, and most rows.
func (s sheet) isTable() bool {
	whole := slices.DeleteFunc(slices.Clone(s.rows), func(r row) bool { return len(r.cells) > 1 })
	return len(s.header.cells) > 1 && 2*len(whole) <= len(s.rows)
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
