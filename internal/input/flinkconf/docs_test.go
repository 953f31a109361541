package flinkconf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/dev/generated"
)

// TestManualListsTheOptions keeps the manual's table current. UPDATE=1 rewrites it.
// What each option means is in the scenario schema, where an editor shows it.
func TestManualListsTheOptions(t *testing.T) {
	table := "|Key|Default|Versions|\n|---|---|---|\n"
	for _, o := range modelled {
		value := "unset"
		if v := o.Default(V2); v.Kind != None {
			value = "`" + v.String() + "`"
		}
		if !o.ReadBy(V2) {
			value = "`" + o.Default(V1).String() + "`"
		}
		var history []string
		if Oldest.Before(o.since) {
			history = append(history, "from "+o.since.String())
		}
		if Oldest.Before(o.renamed) {
			history = append(history, fmt.Sprintf("`%s` before %s", o.Deprecated[0], o.renamed))
		}
		if o.backported {
			history = append(history, "also in 1.16.3 and 1.17.2")
		}
		if !o.ReadBy(Newest) {
			history = append(history, "before "+o.removed.String())
		}
		table += fmt.Sprintf("|`%s`|%s|%s|\n", o.Key, value, strings.Join(history, ", "))
	}
	generated.Block(t, "../../../docs/flink-options.md", "options", table)
}
