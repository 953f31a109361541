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
	idShape = regexp.MustCompile(`^[\pL\d][\pL\d._@+/-]*$`)
	// A word with no digit, such as "seven" or "none", is more likely a slip than an id.
	idSigns = regexp.MustCompile(`\pL.*[\d@]|[\d@].*\pL`)
	// In 1.5e3 and 1e99, the letter is part of a number.
	exponent = regexp.MustCompile(`^[\d.]+[eE][-+]?\d+$`)
)

// ParseSeed reads a whole number, or a student's id such as s101 or an email address.
func ParseSeed(text string) (uint64, error) {
	text = strings.TrimSpace(norm.NFKC.String(text))
	seed, err := units.ParseUint(text)
	switch {
	case err == nil:
		return seed, nil
	case idShape.MatchString(text) && idSigns.MatchString(text) && !exponent.MatchString(text):
		return SeedOf(text), nil
	}
	return 0, fmt.Errorf("%s is not a seed; write a whole number of up to 19 digits, or a student's id such as s101", units.Quote(text))
}

// SeedOf turns any text into a seed, whatever its case. The seed has nine digits,
// which a spreadsheet does not shorten. Stored marks rely on these very numbers.
func SeedOf(text string) uint64 {
	sum := sha256.Sum256([]byte(strings.ToLower(norm.NFKC.String(text))))
	return 1e8 + binary.BigEndian.Uint64(sum[:])%9e8
}
