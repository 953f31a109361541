package layout

import (
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
	"pgregory.net/rapid"
)

func TestLayout(t *testing.T) {
	table := New(Left("Variant"), Right("End to End\nDuration"))
	table.Row("非对齐模式", "14 ms")
	table.Section("the rest")
	table.Row("\x1b[2J", "3 s")
	want := `            End to End
Variant       Duration
----------  ----------
非对齐模式       14 ms
the rest
\x1b[2J            3 s
`
	if got := table.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestAnyTableFitsAndLosesNoText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringOfN(rapid.RuneFrom([]rune("aaaa 检")), 0, 300, -1)
		name, note := words.Draw(t, "name"), words.Draw(t, "note")
		figures := rapid.IntRange(1, 20).Draw(t, "figures")
		table, row := New(Left("x")), []string{name}
		for range figures {
			table.Columns, row = append(table.Columns, Right("x")), append(row, "123456789#")
		}
		table.Row(row...)
		got := table.String() + Paragraph(name+" ", note)
		if n := text.LongestLineLen(got); n > Width {
			t.Fatalf("a line has %d columns:\n%s", n, got)
		}
		parts := len(table.split())
		if strings.Count(got, "#") != figures || strings.Count(got, "检") != (parts+1)*strings.Count(name, "检")+strings.Count(note, "检") {
			t.Fatalf("text was lost:\n%s", got)
		}
	})
}
