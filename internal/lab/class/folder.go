package class

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ckptsim/ckptsim/internal/host/atomicfile"
	"github.com/ckptsim/ckptsim/internal/lab"
)

// The names of what [Handouts.Write] makes. The key stays out of the folder that goes to the students.
const (
	EachFolder = "handouts"
	AllFile    = "handouts.html"
	KeyFile    = "key.html"
	KeyCSVFile = "key.csv"
)

// Write makes a page for each student, one page with all of them for the printer, and the key.
// It removes the pages of an earlier roster, and counts them.
func (h *Handouts) Write(dir string) (removed int, err error) {
	each := filepath.Join(dir, EachFolder)
	var names []string
	for i, s := range h.students {
		names = append(names, s.fileName(i+1, len(h.students)))
	}
	if err := os.MkdirAll(each, 0o777); err != nil {
		return 0, err
	}
	if removed, err = removeEarlier(each, names); err != nil {
		return removed, err
	}
	for i, name := range names {
		var page bytes.Buffer
		if err := pages().ExecuteTemplate(&page, "handouts", h.students[i:i+1]); err != nil {
			return removed, err
		}
		if err := atomicfile.WriteBytes(filepath.Join(each, name), sealed(name, page.Bytes())); err != nil {
			return removed, err
		}
	}
	if err := atomicfile.Write(filepath.Join(dir, AllFile), func(w io.Writer) error { return pages().ExecuteTemplate(w, "handouts", h.students) }); err != nil {
		return removed, err
	}
	if err := atomicfile.Write(filepath.Join(dir, KeyCSVFile), func(w io.Writer) error { return writeRows(w, h.keyRows()) }); err != nil {
		return removed, err
	}
	return removed, atomicfile.Write(filepath.Join(dir, KeyFile), func(w io.Writer) error { return pages().ExecuteTemplate(w, "key", h.keyPage()) })
}

const sealStart = "<!-- checksum "

// sealed ends a page with a checksum of it and its name. That proves later that the
// file is one that was written here, and has not been edited or copied since.
func sealed(name string, page []byte) []byte {
	sum := sha256.Sum256(slices.Concat([]byte(norm.NFC.String(name)), page))
	return fmt.Appendf(slices.Clip(page), "%s%x -->\n", sealStart, sum)
}

// removeEarlier removes the sealed pages of a folder, but for those that are about to be replaced.
// If it finds a handout that is not sealed, it removes nothing: that may hold somebody's work.
func removeEarlier(dir string, replaced []string) (removed int, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return 0, err
	}
	var earlier []string
	for _, e := range entries {
		if !e.Type().IsRegular() || filepath.Ext(e.Name()) != ".html" || slices.Contains(replaced, e.Name()) {
			continue
		}
		path := filepath.Join(dir, e.Name())
		data, err := os.ReadFile(path)
		switch page, _, _ := bytes.Cut(data, []byte(sealStart)); {
		case err != nil:
			return 0, err
		case bytes.Equal(data, sealed(e.Name(), page)):
			earlier = append(earlier, path)
		case bytes.Contains(data, []byte("<title>Handout</title>")):
			return 0, fmt.Errorf("%s is a handout that is not on this roster; it was edited, copied or made by an earlier release, so it is not removed; move the old handouts away, or give --out another folder", path)
		}
	}
	for i, path := range earlier {
		if err := os.Remove(path); err != nil {
			return i, err
		}
	}
	return len(earlier), nil
}

// fileName has only the letters and digits of a name, so that no name can steer the
// path. Its number keeps the roster's order, and keeps like names apart.
func (h handout) fileName(number, of int) string {
	const mostLetters = 40
	name := []rune(strings.ReplaceAll(lab.Words(h.Name()), " ", "-"))
	stem := fmt.Sprintf("%0*d-%s", len(strconv.Itoa(of)), number, string(name[:min(len(name), mostLetters)]))
	return strings.TrimRight(stem, "-") + ".html"
}
