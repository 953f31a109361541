package class

import (
	"fmt"
	"regexp"

	"github.com/ckptsim/ckptsim/internal/text/units"
)

// locale is how a file writes its fractions. It settles 1,200 and 1.200, which
// a spreadsheet writes for either of two numbers.
type locale int

const (
	unsure   locale = iota // 1.200 is a fraction, and 1,200 is refused
	doubtful               // both are refused
	decimalPoint
	decimalComma
)

var (
	pointFraction = regexp.MustCompile(`^(0\.\d+|[\d,]+\.(\d{1,2}|\d{4,}))([^\d.,]|$)`)
	commaFraction = regexp.MustCompile(`^(0,\d+|[\d.]+,(\d{1,2}|\d{4,}))([^\d.,]|$)`)
	eitherWay     = regexp.MustCompile(`^([1-9]\d{0,2})([.,])(\d{3}(?:[^\d.,].*)?)$`)
)

// localeOf trusts a file only if all its plain fractions agree, with each other
// and with its delimiter.
func localeOf(s sheet, answers []column) locale {
	var points, commas bool
	for _, r := range s.rows {
		for _, col := range answers {
			points = points || pointFraction.MatchString(r.cell(col.index))
			commas = commas || commaFraction.MatchString(r.cell(col.index))
		}
	}
	switch {
	case points && !commas:
		return decimalPoint
	case commas && !points && s.delimiter != ',':
		return decimalComma
	case s.delimiter == ';' || commas && s.delimiter != ',':
		return doubtful
	}
	return unsure
}

// settle rewrites a cell that could be read either way, so that it cannot, and gives the
// reading that it passed over. A student may well write otherwise than the rest of the file.
func (l locale) settle(cell string) (settled, other string, err error) {
	parts := eitherWay.FindStringSubmatch(cell)
	if parts == nil {
		return cell, "", nil
	}
	whole, fraction := parts[1]+parts[3], parts[1]+"."+parts[3]
	switch comma := parts[2] == ","; {
	case l == doubtful && !comma:
		return "", "", fmt.Errorf("%s is ambiguous in this file: the point may group thousands; write %s, or another number of decimals", units.Quote(cell), whole)
	case l == decimalPoint && comma, l == decimalComma && !comma:
		return whole, fraction, nil
	case l == decimalComma, !comma:
		return fraction, whole, nil
	}
	return cell, "", nil
}
