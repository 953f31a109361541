package fitted

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

// Leaf is one value of a scenario's cluster, config or vertices.
type Leaf struct {
	Path    string // as --set takes it
	Value   string // see [Spelling]
	Comment string
}

// Checksums remember the values that an import wrote, so that a correction shows without its
// comment. Each value has some hexadecimal digits for its path, and then some for itself.
type Checksums string

const pathDigits, valueDigits = 6, 3

func digest(text string, digits int) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text)))[:digits]
}

// Sum leaves out the values that are null.
func Sum(leaves []Leaf) Checksums {
	var b strings.Builder
	for _, leaf := range leaves {
		if leaf.Value != Null {
			b.WriteString(digest(leaf.Path, pathDigits) + digest(leaf.Value, valueDigits))
		}
	}
	return Checksums(b.String())
}

// Changes gives the paths of the leaves that the import did not write so. removed tells if it
// wrote a path that they lack, and lost is how many of those there are.
func (c Checksums) Changes(leaves []Leaf) (changed []string, removed func(path string) bool, lost int) {
	written, left := map[string]bool{}, map[string]bool{}
	for sum := range slices.Chunk([]byte(c[:len(c)-len(c)%(pathDigits+valueDigits)]), pathDigits+valueDigits) {
		written[string(sum)], left[string(sum[:pathDigits])] = true, true
	}
	for _, leaf := range leaves {
		if leaf.Value == Null || c == "" {
			continue
		}
		if delete(left, digest(leaf.Path, pathDigits)); !written[string(Sum([]Leaf{leaf}))] {
			changed = append(changed, leaf.Path)
		}
	}
	return changed, func(path string) bool { return left[digest(path, pathDigits)] }, len(left)
}
