package lab

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

// The files are named NUMBER-NAME.yaml, in the order of the course.
//
// A name and a seed always give the same problem. So a lab whose problems must change
// gets an edition: its name ends in a letter, as timeout-b does, and its questions
// have new ids. It keeps its number.
//
//go:embed course/*.yaml
var builtin embed.FS

// entry is one of the files.
type entry struct {
	file, number, name string
	edition            string // the letter, or "" for a first edition
}

func entries() (all []entry) {
	files, _ := fs.ReadDir(builtin, "course") // it is embedded
	for _, f := range files {
		number, name, _ := strings.Cut(strings.TrimSuffix(f.Name(), ".yaml"), "-")
		e := entry{file: f.Name(), number: strings.TrimLeft(number, "0"), name: name}
		if last := name[strings.LastIndex(name, "-")+1:]; len(last) == 1 {
			e.edition = last
		}
		all = append(all, e)
	}
	return all
}

func (e entry) read() *Lab {
	data, _ := builtin.ReadFile("course/" + e.file)
	l, err := Read(e.name, data)
	if err != nil {
		panic(err) // the tests read every one
	}
	l.Number, l.edition = e.number, e.edition
	return l
}

// Names returns the names of the course's labs, in order.
func Names() (names []string) {
	for _, e := range entries() {
		names = append(names, e.name)
	}
	return names
}

// Builtin finds a built-in lab by its name or its number. The number may have the edition's letter, as in 4b.
func Builtin(name string) (*Lab, bool) {
	name = Fold(name)
	for _, e := range entries() {
		if name == e.name || name == e.number || name == e.number+e.edition {
			return e.read(), true
		}
	}
	return nil, false
}

// Course returns the built-in labs, in order.
func Course() (labs []*Lab) {
	for _, e := range entries() {
		labs = append(labs, e.read())
	}
	return labs
}

// SharesNumber reports whether a word is the lab's number, and an earlier edition had that number too.
// Stored work that says only this may be for other problems.
func (l *Lab) SharesNumber(word string) bool { return l.edition != "" && Fold(word) == l.Number }

// Replaces reports whether a word is the name of the lab's first edition.
func (l *Lab) Replaces(word string) bool {
	return l.edition != "" && Fold(word)+"-"+l.edition == l.Name
}

// EditionAdvice is for someone whose work may be for an earlier edition of the lab.
func (l *Lab) EditionAdvice() string {
	return fmt.Sprintf("lab %s is %s, whose problems differ from those of its earlier edition; work on that edition needs its own lab file, as CHANGELOG.md tells", l.Number, l.Name)
}

// Listing describes labs without posing them.
type Listing struct {
	Format int      `json:"format"`
	Labs   []Listed `json:"labs"`
}

// Listed is one lab of a [Listing].
type Listed struct {
	Name      string   `json:"name"`
	Number    string   `json:"number"`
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
