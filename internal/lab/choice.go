package lab

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

type choice struct {
	word  string
	means *text
	// written is what it means as the file has it, with any formulas not filled in.
	written string
}

var (
	nonWord = regexp.MustCompile(`[^\pL\pM\d]+`)
	// bullet is how a quiz numbers its options: "b. code" or "(2) code".
	bullet = regexp.MustCompile(`^\(?[\pL\d][.)] +`)
	// glossed is a word with its meaning after it.
	glossed = regexp.MustCompile(`^(.+?)(?::| \(| [-–—] )`)
)

// Words returns the words of a text in lower case, with one space between them and no punctuation.
func Words(text string) string {
	return strings.TrimSpace(nonWord.ReplaceAllString(strings.ToLower(norm.NFKC.String(text)), " "))
}

// Choice finds the choice that a text names. A form sends back the option as it
// was shown, so the text may be the word, its meaning, or both.
func (q *Question) Choice(text string) (word string, ok bool) {
	if i := slices.IndexFunc(q.choices, func(c choice) bool { return Fold(c.word) == Fold(text) }); i >= 0 {
		return q.choices[i].word, true
	}
	text = bullet.ReplaceAllString(text, "")
	said := Words(text)
	var named []string
	for _, c := range q.choices {
		if said != "" && slices.Contains([]string{Words(c.word), Words(c.written), Words(c.word + " " + c.written)}, said) {
			return c.word, true
		}
		if strings.Contains(" "+said+" ", " "+Words(c.word)+" ") {
			named = append(named, c.word)
		}
	}
	// After the word, any remark may follow that names no second choice.
	if parts := glossed.FindStringSubmatch(text); parts != nil && len(named) == 1 && Words(parts[1]) == Words(named[0]) {
		return named[0], true
	}
	return "", false
}
