package report

import (
	"encoding/csv"
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// shown is some of a page's HTML. Its methods read it as a reader would, without a browser.
type shown string

// all has the first group of each match.
func (s shown) all(pattern string) (found []shown) {
	for _, m := range regexp.MustCompile("(?s)"+pattern).FindAllStringSubmatch(string(s), -1) {
		found = append(found, shown(m[1]))
	}
	return found
}

// first is empty if nothing matches.
func (s shown) first(pattern string) shown { return append(s.all(pattern), "")[0] }

// between is cheaper than a pattern, on a whole page.
func (s shown) between(start, end string) shown {
	_, rest, _ := strings.Cut(string(s), start)
	inner, _, _ := strings.Cut(rest, end)
	return shown(inner)
}

func (s shown) section(id string) shown { return s.between(`<section id="`+id+`">`, "</section>") }

var tags = regexp.MustCompile(`<[^>]*>`)

func (s shown) text() string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(string(s), " "))), " ")
}

// grid is a table or a CSV file. Its first row has the headings.
type grid [][]string

func (s shown) tables() (all []grid) {
	for _, table := range s.all(`<table(.*?)</table>`) {
		var g grid
		for _, row := range table.all(`<tr(.*?)</tr>`) {
			var cells []string
			for _, cell := range row.all(`<t[dh][^>]*>(.*?)</t[dh]>`) {
				cells = append(cells, cell.text())
			}
			g = append(g, cells)
		}
		all = append(all, g)
	}
	return all
}

// cell is from the first table that has both: a row that starts so, and a column. It is empty if none has.
func cell(tables []grid, row, column string) string {
	for _, g := range tables {
		i := slices.Index(g[0], column)
		for _, cells := range g[1:] {
			if i >= 0 && i < len(cells) && strings.TrimSuffix(cells[0], " *") == row {
				return cells[i]
			}
		}
	}
	return ""
}

// plotData is the CSV file that a plot saves, or nil.
func (s shown) plotData(t *testing.T, name string) grid {
	quoted := s.section("plots").between("-"+name+`">`, "</figure>").between(`<script type="application/json">`, "</script>")
	if quoted == "" {
		return nil
	}
	var text string
	if err := json.Unmarshal([]byte(quoted), &text); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}
