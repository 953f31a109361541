package units

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

// sizeUnit returns 0 for an unknown unit. As in Flink, a kb is 1024 bytes.
func sizeUnit(name string) int64 {
	switch name {
	case "", "b", "byte", "bytes":
		return 1
	case "k", "kb", "ki", "kib", "kibibyte", "kibibytes", "kilobyte", "kilobytes":
		return 1 << 10
	case "m", "mb", "mi", "mib", "mebibyte", "mebibytes", "megabyte", "megabytes":
		return 1 << 20
	case "g", "gb", "gi", "gib", "gibibyte", "gibibytes", "gigabyte", "gigabytes":
		return 1 << 30
	case "t", "tb", "ti", "tib", "tebibyte", "tebibytes", "terabyte", "terabytes":
		return 1 << 40
	}
	return 0
}

// ParseSize reads 48, 48b, 0.5mb or 32 KiB, to the nearest byte.
func ParseSize[B ~int64](text string) (B, error) {
	s, err := normalize(text)
	if err != nil {
		return 0, err
	}
	n, name, ok := cutNumber(s)
	if !ok || sizeUnit(name) == 0 {
		return 0, fmt.Errorf("%s is not a size; write a number and b, kb, mb, gb or tb, such as 48b or 0.5mb", Quote(text))
	}
	bytes, err := nearest(times(n, sizeUnit(name)), text, "a byte")
	return B(bytes), err
}

var (
	// Network people write Gb/s and Gbps for bits, and Flink's gb is bytes.
	bitsOrBytes = regexp.MustCompile(`[KMGT]i?b\s*(?:/|per)|(?i:bps)`)
	bitUnits    = map[string]int64{"bit": 1, "kbit": 1e3, "mbit": 1e6, "gbit": 1e9, "tbit": 1e12}
)

// ParseBandwidth reads 500kb/s, 1 GiB/s, 2gb/h or 10 Gbit/s. Only 0 needs no unit.
func ParseBandwidth[B ~int64](text string) (B, error) {
	s, err := normalize(text)
	if err != nil {
		return 0, err
	}
	n, rest, ok := cutNumber(s)
	name, period, hasPeriod := cutPeriod(rest)
	bits := bitUnits[strings.TrimSuffix(name, "s")]
	switch {
	case ok && bitsOrBytes.MatchString(text):
		return 0, fmt.Errorf("%s is ambiguous: it may count bits or bytes; write bytes as 1gb/s or 1GB/s, and bits as 1gbit/s", Quote(text))
	case ok && rest == "" && n.Sign() == 0:
		return 0, nil
	case ok && !hasPeriod && sizeUnit(name) != 0:
		return 0, fmt.Errorf("%s needs a unit of bytes per second, such as mb/s", Quote(text))
	case !ok || period == 0 || name == "" || bits == 0 && sizeUnit(name) == 0:
		return 0, fmt.Errorf("%s is not a bandwidth; write one such as 500kb/s or 2gb/day", Quote(text))
	case bits != 0:
		n.Mul(n, big.NewRat(bits, 8))
	default:
		times(n, sizeUnit(name))
	}
	bytes, err := nearest(perSecond(n, period), text, "a byte per second")
	return B(bytes), err
}
