package lab

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
)

// The files are named NUMBER-NAME.yaml, in the order of the course.
//
// A seed's problem never changes, whether the lab is asked for by name or by number.
// So a corrected lab is a new file, with a letter after its number (07b) and with
// new ids for its questions. It takes the old lab's place in the list, and the old
// one still poses and marks.
//
//go:embed course/*.yaml
var builtin embed.FS

// entry is one of the files.
type entry struct {
	file, number, name string
	replacedBy         string // the name of its newest correction, if it has one
}

func entries() (all []entry) {
	files, _ := fs.ReadDir(builtin, "course") // it is embedded
	position := func(e entry) string { return strings.TrimRight(e.number, "abcdefgh") }
	for _, f := range files {
		number, name, _ := strings.Cut(strings.TrimSuffix(f.Name(), ".yaml"), "-")
		e := entry{file: f.Name(), number: strings.TrimLeft(number, "0"), name: name}
		for i := range all {
			if position(all[i]) == position(e) {
				all[i].replacedBy = name
			}
		}
		all = append(all, e)
	}
	return all
}

func listed() []entry {
	return slices.DeleteFunc(entries(), func(e entry) bool { return e.replacedBy != "" })
}

func (e entry) read() *Lab {
	data, _ := builtin.ReadFile("course/" + e.file)
	l, err := Read(e.name, data)
	if err != nil {
		panic(err) // the tests read every one
	}
	l.Number, l.replacedBy = e.number, e.replacedBy
	return l
}

func readAll(entries []entry) (labs []*Lab) {
	for _, e := range entries {
		labs = append(labs, e.read())
	}
	return labs
}

// Names returns the names of the course's labs, in order.
func Names() (names []string) {
	for _, e := range listed() {
		names = append(names, e.name)
	}
	return names
}

// Builtin finds a built-in lab by its name or its number, also one that has been replaced.
func Builtin(name string) (*Lab, bool) {
	for _, e := range entries() {
		if Fold(name) == e.name || Fold(name) == e.number {
			return e.read(), true
		}
	}
	return nil, false
}

// Course returns the labs that are listed, in order.
func Course() []*Lab { return readAll(listed()) }

// All returns the course, and the labs that were replaced. No two share a question's id.
func All() []*Lab { return readAll(entries()) }

// Listing describes labs without posing them.
type Listing struct {
	Format int      `json:"format"`
	Labs   []Listed `json:"labs"`
}

// Listed is one lab of a [Listing].
type Listed struct {
	Name      string   `json:"name"`
	Number    string   `json:"number"` // such as 3, or 7b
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
		listing.Labs = append(listing.Labs, Listed{l.Name, l.Number, l.Title, l.Aim, l.Minutes, l.Tuning(), l.IDs()})
	}
	return listing
}
