package flinkconf

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// TestManualListsTheOptions keeps the manual's table current. UPDATE=1 rewrites it.
func TestManualListsTheOptions(t *testing.T) {
	const path, begin, end = "../../../docs/flink-options.md", "<!-- begin options -->\n", "<!-- end options -->"
	table := "| Key | Default | Meaning |\n|---|---|---|\n"
	for _, o := range modelled {
		meaning, value := o.Doc, "unset"
		if v := o.Default(V2); v.Kind != None {
			value = "`" + v.String() + "`"
		}
		if o.Words != nil {
			meaning = "`" + strings.Join(o.Words, "`, `") + "`. " + meaning
		}
		if o.Deprecated != nil {
			meaning += " Deprecated: `" + strings.Join(o.Deprecated, "`, `") + "`."
		}
		table += fmt.Sprintf("| `%s` | %s | %s |\n", o.Key, value, meaning)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), begin)
	shown, after, found := strings.Cut(rest, end)
	switch {
	case found && os.Getenv("UPDATE") != "":
		if err := os.WriteFile(path, []byte(before+begin+table+end+after), 0o666); err != nil {
			t.Fatal(err)
		}
	case shown != table:
		t.Errorf("the table in %s is out of date; run this test with UPDATE=1", path)
	}
}
