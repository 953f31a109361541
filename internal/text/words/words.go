// Package words makes sentences of clauses and lists.
package words

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Capital starts a text with a capital letter, unless it starts with a key or a
// file's name, in which letter case matters.
func Capital(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || strings.Contains(strings.TrimSuffix(word, "."), ".") {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// Small makes a sentence's "The" small, so that it can follow a colon. Another word may be a name.
func Small(sentence string) string {
	if rest, ok := strings.CutPrefix(sentence, "The "); ok {
		return "the " + rest
	}
	return sentence
}

// Stop ends a text with one full stop.
func Stop(text string) string { return strings.TrimSuffix(text, ".") + "." }

// Sentence makes one of a clause.
func Sentence(clause string) string { return Stop(Capital(clause)) }

// SomeOf lists the first few items, and counts the rest.
func SomeOf(items []string) string {
	const most = 4
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}
