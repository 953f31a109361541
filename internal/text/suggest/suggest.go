// Package suggest finds the name that someone meant to type.
package suggest

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

var dashes = strings.NewReplacer("_", "-", " ", "-")

func fold(name string) string { return dashes.Replace(strings.ToLower(name)) }

// Within returns the first of the names nearest to word, if it is at most so
// many edits away. Letter case and the kind of dash cost nothing.
func Within(word string, names []string, edits int) (name string, found bool) {
	const longest = 80 // a comparison takes the square of the length
	if word = fold(word); utf8.RuneCountInString(word) > longest {
		edits = 0
	}
	for _, candidate := range names {
		folded := fold(candidate)
		if gap := utf8.RuneCountInString(word) - utf8.RuneCountInString(folded); max(gap, -gap) > edits || edits == 0 && word != folded {
			continue
		}
		if d := levenshtein.ComputeDistance(word, folded); d <= edits {
			name, found, edits = candidate, true, d-1
		}
	}
	return name, found
}

// Nearest returns the name that word misspells, or else begins or extends.
func Nearest(word string, names []string) (name string, found bool) {
	length := utf8.RuneCountInString(word)
	if name, found = Within(word, names, min(length/2, 2+length/9, 4)); found || length < 3 {
		return name, found
	}
	for _, name := range names {
		if a, b := fold(word), fold(name); strings.Contains(b, a) || len(b) >= 4 && strings.HasPrefix(a, b) {
			return name, true
		}
	}
	return "", false
}

// Hint ends a message about an unknown word: "did you mean `cost`?", or else
// "use one of a, b or c". With no names it is empty.
func Hint(word string, names []string) string {
	if name, found := Nearest(word, names); found {
		return "did you mean `" + name + "`?"
	}
	switch len(names) {
	case 0:
		return ""
	case 1:
		return "use " + names[0]
	}
	return "use one of " + Or(names)
}

// Or lists names as "a, b or c", and cuts a long list short.
func Or(names []string) string {
	const most = 32
	switch {
	case len(names) < 2:
		return strings.Join(names, "")
	case len(names) > most:
		return strings.Join(names[:most], ", ") + ", …"
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}
