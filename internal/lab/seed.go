package lab

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ckptsim/ckptsim/internal/text/units"
)

var (
	// seedLabel is what a student copies from a handout, with the seed.
	seedLabel = regexp.MustCompile(`(?i)^(?:seed\b[ :=]+)?#?`)
	// A seed is whole, so 1,234 and 1.234 are both in groups, and 7.0 and 7.0000 are 7.
	wholeNumber = regexp.MustCompile(`^\+?(\d{1,3}(?:[,.'’ _]\d{3})+|\d+)(?:[.,](?:0{1,2}|0{4,}))?$`)
	nonDigits   = regexp.MustCompile(`\D`)
	// otherNumber is as -1, 7.5 or 1e99: more likely an answer in the wrong place than an id.
	otherNumber = regexp.MustCompile(`^(?:[-−][\d.,]+|\d+[.,]\d\d?|[\d.]+[eE][-+]?\d+)$`)
)

// ParseSeed reads a whole number, or any id of a student: s101, jsmith, 12-345 or an email address.
// Every seed is read here, so that an id draws the same numbers wherever it is typed.
func ParseSeed(text string) (uint64, error) {
	text = seedLabel.ReplaceAllString(strings.Join(strings.Fields(norm.NFKC.String(text)), " "), "")
	number := text
	if parts := wholeNumber.FindStringSubmatch(text); parts != nil {
		number = nonDigits.ReplaceAllString(parts[1], "")
	}
	if seed, err := units.ParseUint(number); err == nil {
		return seed, nil
	}
	if Words(text) == "" || otherNumber.MatchString(text) {
		return 0, fmt.Errorf("%s is not a seed; write a whole number, or a student's id such as s101 or jsmith", units.Quote(text))
	}
	return SeedOf(text), nil
}

// SeedOf turns any text into a seed, whatever its case. The seed has nine digits,
// which a spreadsheet does not shorten. Stored marks rely on these very numbers.
func SeedOf(text string) uint64 {
	sum := sha256.Sum256([]byte(strings.ToLower(norm.NFKC.String(text))))
	return 1e8 + binary.BigEndian.Uint64(sum[:])%9e8
}
