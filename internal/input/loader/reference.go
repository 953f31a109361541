package loader

import (
	"cmp"
	"fmt"
	"strings"
)

// Reference returns the tables of fields in docs/scenarios.md, as Markdown, by their names there.
func Reference() map[string]string {
	return map[string]string{
		"scenario":  referenceTable(scenarioForm.fields),
		"cluster":   referenceTable(clusterForm.fields),
		"observed":  referenceTable(observedForm.fields),
		"vertex":    referenceTable(vertexFields),
		"source":    referenceTable(sourceFields),
		"operator":  referenceTable(operatorFields),
		"placement": referenceTable(placementFields),
		"input":     referenceTable(inputForm.fields),
	}
}

func referenceTable(fields []field) string {
	var table strings.Builder
	table.WriteString("| Field | Meaning | Default |\n|---|---|---|\n")
	writeRows(&table, "", fields)
	return table.String()
}

// writeRows lists the fields of a mapping, each followed by the fields inside it.
func writeRows(table *strings.Builder, path string, fields []field) {
	for _, f := range fields {
		key, byDefault := join(path, f.key), cmp.Or(f.byDefault, "none")
		if f.required != "" {
			byDefault = "required"
		}
		if f.doc != "" {
			fmt.Fprintf(table, "| `%s` | %s | %s |\n", key, f.doc, byDefault)
		}
		switch inside := f.form; {
		case inside == clusterForm || inside == observedForm || inside.id != "": // these have tables of their own
		case inside.item != nil:
			writeRows(table, key+"[]", inside.item.fields)
		default:
			writeRows(table, key, inside.fields)
		}
	}
}
