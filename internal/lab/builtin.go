package lab

import (
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
)

// The files are named NUMBER-NAME.yaml, in the order of the course.
//
//go:embed labs/*.yaml
var builtin embed.FS

// Names returns the names of the built-in labs, in the order of the course.
func Names() (names []string) {
	files, _ := fs.ReadDir(builtin, "labs") // it is embedded
	for _, f := range files {
		_, name, _ := strings.Cut(strings.TrimSuffix(f.Name(), ".yaml"), "-")
		names = append(names, name)
	}
	return names
}

// Builtin finds a built-in lab by its name, or by its number in the course.
func Builtin(name string) (*Lab, bool) {
	for i, known := range Names() {
		if Fold(name) != known && name != strconv.Itoa(i+1) {
			continue
		}
		data, _ := builtin.ReadFile(fmt.Sprintf("labs/%02d-%s.yaml", i+1, known))
		l, err := Read(known, data)
		if err != nil {
			panic(err) // the tests read every one
		}
		return l, true
	}
	return nil, false
}

// Course returns the built-in labs, in order.
func Course() (labs []*Lab) {
	for _, name := range Names() {
		l, _ := Builtin(name)
		labs = append(labs, l)
	}
	return labs
}

// Listing describes labs without posing them.
type Listing struct {
	Format int      `json:"format"`
	Labs   []Listed `json:"labs"`
}

// Listed is one lab of a [Listing].
type Listed struct {
	Name      string   `json:"name"`
	Title     string   `json:"title"`
	Aim       string   `json:"aim"`
	Minutes   int64    `json:"minutes"`
	Tuning    bool     `json:"tuning"`
	Questions []string `json:"questions"`
}

// List describes the course.
func List() *Listing {
	listing := &Listing{Format: Format}
	for _, l := range Course() {
		listing.Labs = append(listing.Labs, Listed{l.Name, l.Title, l.Aim, l.Minutes, l.Tuning(), l.ids()})
	}
	return listing
}
