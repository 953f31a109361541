package loader

import (
	"encoding/json"
	"maps"
	"regexp"
	"strings"
	"unicode"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
)

// Schema returns the JSON Schema of a scenario file, with which an editor
// completes keys and finds mistakes. It is published as scenarios/scenario.schema.json.
func Schema() ([]byte, error) {
	root := mappingSchema(scenarioForm)
	maps.Copy(root, schema{
		"$schema":           "http://json-schema.org/draft-07/schema#",
		"title":             "ckptsim scenario",
		"definitions":       definitions(),
		"patternProperties": schema{`^(cluster|policy-options)\.`: schema{}},
	})
	data, err := json.MarshalIndent(root, "", "  ")
	return append(data, '\n'), err
}

// schema is a part of the JSON Schema.
type schema map[string]any

var (
	nullSchema              = schema{"type": "null"}
	vertexNameSchema        = anyOf(textMatching(`^[^\s./:]+$`), schema{"type": []string{"number", "boolean"}})
	amountOrUnlimitedSchema = anyOf(schemaRef("amount"), wordsSchema("unlimited"))
	fitSchema               = schema{"type": "object", "properties": schema{"figures": schema{"type": "array"}, "unknowns": schema{"type": "array"}, "unmeasured": schema{"type": "array"}, "shortened": schema{"type": "object"}, "checksums": schemaRef("text")}, "additionalProperties": false}
	variantsSchema          = schema{"type": "object", "additionalProperties": anyOf(schemaRef("options"), nullSchema)}
)

// schemaRef refers to one of the [definitions].
func schemaRef(name string) schema { return schema{"$ref": "#/definitions/" + name} }

func anyOf(schemas ...schema) schema { return schema{"anyOf": schemas} }

func textMatching(pattern string) schema { return schema{"type": "string", "pattern": pattern} }

// textSuchAs lets an editor offer the usual values, and accept any other.
func textSuchAs(usual ...string) schema { return anyOf(schema{"enum": usual}, schemaRef("text")) }

// wordsSchema lets an editor offer the words, and accept them in any letter case.
func wordsSchema(words ...string) schema {
	var pattern strings.Builder
	for _, r := range strings.Join(words, "|") {
		if unicode.IsLetter(r) {
			pattern.WriteString("[" + string(unicode.ToLower(r)) + string(unicode.ToUpper(r)) + "]")
		} else {
			pattern.WriteRune(r)
		}
	}
	return anyOf(schema{"enum": words}, textMatching("^("+pattern.String()+")$"))
}

// definitions are the kinds of value. Their patterns catch a missing unit or a
// negative number. Only the loader knows which units there are.
func definitions() schema {
	const number = `^\s*\+?\.?[0-9][0-9_.eE+-]*`
	return schema{
		"text":      schema{"type": []string{"string", "number", "boolean"}},
		"duration":  anyOf(textMatching(number+`\s*[^0-9_.eE+\s,-]|^[Pp]|^0$`), schema{"const": 0}),
		"amount":    anyOf(textMatching(number+`[^,]*$`), schema{"type": "number", "minimum": 0}),
		"count":     anyOf(textMatching(number+`\s*[kKmM]?$`), schema{"type": "integer", "minimum": 0}),
		"bandwidth": anyOf(textMatching(number+`.*(/|per )`), wordsSchema("unlimited"), schema{"const": 0}),
		"switch":    anyOf(schema{"type": "boolean"}, wordsSchema("true", "false", "yes", "no", "on", "off")),
		"options":   optionsSchema(),
	}
}

func mappingSchema(mapping *form) schema {
	properties, required := schema{}, []string{}
	for _, f := range mapping.fields {
		ways := waysToWrite(f.form)
		if f.required != "" {
			required = append(required, f.key)
		} else {
			ways = append(ways, nullSchema)
		}
		property := anyOf(ways...)
		if f.doc != "" {
			property["description"] = description(f)
		}
		properties[f.key] = property
	}
	return schema{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

func waysToWrite(f *form) (ways []schema) {
	switch {
	case f.fields != nil:
		ways = append(ways, mappingSchema(f))
	case f.anyKey:
		ways = append(ways, schema{"type": "object", "additionalProperties": anyOf(schemaRef("text"), nullSchema)})
	case f.item != nil && f.item.fields != nil:
		ways = append(ways, schema{"type": "array", "items": anyOf(waysToWrite(f.item)...)})
	case f.item != nil:
		ways = append(ways, schema{"type": "array", "minItems": 1, "items": f.item.single})
	}
	if f.single != nil {
		ways = append(ways, f.single)
	}
	return ways
}

var markdownLink = regexp.MustCompile(`\[([^]]+)]\([^)]+\)`)

// description is a field's doc and default as plain text.
func description(f field) string {
	help := f.doc + "."
	if f.byDefault != "" {
		help += " Default: " + f.byDefault + "."
	}
	return strings.ReplaceAll(markdownLink.ReplaceAllString(help, "$1"), "`", "")
}

// optionsSchema completes Flink's options, and refuses nothing: any other key
// may be an option that is not modelled.
func optionsSchema() schema {
	properties := schema{}
	for _, o := range flinkconf.Options() {
		property := schema{"description": o.Doc}
		if v := o.Default(flinkconf.V2); v.Kind != flinkconf.None && o.ReadBy(flinkconf.V2) {
			property["default"] = v
			if o.Kind == flinkconf.Duration || o.Kind == flinkconf.Size {
				property["default"] = v.String()
			}
		}
		if o.Words != nil {
			property["examples"] = o.Words
		} else if o.Kind == flinkconf.Bool {
			property["examples"] = []bool{true, false}
		}
		properties[o.Key] = property
	}
	return schema{"type": "object", "properties": properties}
}
