package class

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ckptsim/ckptsim/internal/lab"
)

var course = lab.Course()

// digest is what a file was understood to say.
func digest(c *Class) string {
	var b strings.Builder
	for _, s := range c.students {
		fmt.Fprintf(&b, "%s %d", s.cell(c.details[0].index), s.seed)
		for _, a := range s.given {
			if a.Question != nil {
				fmt.Fprintf(&b, " %s=%s", a.Question.ID, a.Value)
			}
		}
		b.WriteString("; ")
	}
	return b.String()
}

const plainFile = "student,seed,wait,offer\nZoë,7,4.5,code\nB,1234,,storage\n"

func TestAFileAsPeopleSaveIt(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plainFile, ",", "\t"))
	for _, file := range []string{
		plainFile,
		utf16,
		"\ufeff" + strings.ReplaceAll(plainFile, "\n", "\r\n"),
		strings.ReplaceAll(plainFile, "\n", "\r"),
		"sep=;\nstudent;seed;wait;offer\nZoë;7;4,5;code\nB;1.234;;storage",
		"Lab 1, \"spring\",,\n,,,\nStudent,Seed,Wait (s),OFFER\n\nZoë,7.0,4.5 s,Code\n,,,\nB,\"1,234\",,STORAGE\n",
		"student, seed, aligned-time.wait [ms], offer\nZoë, '007, 4500, \"code\"\nB,\"=\"\"1234\"\"\", , storage\n",
		",student,seed,wait,offer,,\n,Zoë,7,\"4,5\",code,,\n,B,1234,,storage,,\n",
		"student,seed,wait,offer\nZoë,7,4.5,code,\nB,1234,,storage,\n",
		"student,seed,wait,offer\nZoë,7,4.5,code\nstudent,seed,wait,offer\nB,1234,,storage\n",
		"student|Seed (your number)|wait|offer\nZoë\u00a0|7|4.5|code\nB|1234||storage\n",
	} {
		c, err := Read("class.csv", []byte(file), course)
		if err != nil {
			t.Errorf("%q: %v", file, err)
		} else if got, want := digest(c), "Zoë 7 wait=4.5 offer=code; B 1234 offer=storage; "; got != want || len(c.Warnings) > 0 {
			t.Errorf("%q says %q, with %q; want %q", file, got, c.Warnings, want)
		}
	}
}

func TestAFilesFractionsSettleItsThousands(t *testing.T) {
	for _, file := range []string{
		"name,seed,wait,drain,behind\nA,7,4.5,3.125,\"66,000\"\n",
		"name;seed;wait;drain;behind\nA;7;4,5;3,125;66.000\n",
	} {
		c, err := Read("class.csv", []byte(file), course)
		if want := "A 7 wait=4.5 drain=3.125 behind=66000; "; err != nil || digest(c) != want {
			t.Errorf("%q: got %v, %v; want %s", file, c, err, want)
		}
	}
}

func TestDoubtIsNamed(t *testing.T) {
	for file, want := range map[string]string{
		"":                                            "class.csv: no row has a column named seed",
		"PK\x03\x04\x00":                              "class.csv: this is a spreadsheet's own file",
		"name,seed\nA,7\n":                            "class.csv:1: no column is named after a question",
		"seed,wait\n":                                 "class.csv:1: there is no student",
		"seed,wait,Wait\n7,1,2\n":                     `class.csv:1: there are two columns for "Wait"`,
		"seed,wait (KiB)\n7,1\n":                      "class.csv:1: column \"wait (KiB)\": that unit does not fit",
		"seed,wait\n7,1\nseven,1\n":                   `class.csv:3: "seven" is not a seed`,
		"seed,wait\n7.5,1\n":                          `class.csv:2: "7.5" is not a seed`,
		"seed,wait\n1.23457E+11,1\n":                  "class.csv:2: the seed \"1.23457E+11\" has been shortened",
		"seed,wait\n7,4,5\n":                          "class.csv:2: this row has more cells",
		"seed,wait,offer\n7,4,5,\n8,4,code\n":         "class.csv:2: this row has more cells",
		"name,seed,wait\n\"A,7,1\nB,8,2\n":            "class.csv:2: a quote is opened here",
		"seed,wait\n" + strings.Repeat("7,1\n", 5001): "more rows than the limit of 5,000",

		"seed,wait,ofer\n7,1,code\n":         "warning class.csv:1: column \"ofer\" is no question, and is not marked; did you mean `offer`?",
		"seed,wait\n7,dunno\n":               `warning class.csv:2: wait earns no mark: "dunno" is not a number`,
		"seed,behind\n7,\"12,000\"\n":        `warning class.csv:2: behind earns no mark: "12,000" is ambiguous`,
		"seed;behind\n7;12.000\n":            `warning class.csv:2: behind earns no mark: "12.000" is ambiguous`,
		"name,seed,wait\nA,7,1\nTotal,7,1\n": "warning class.csv:3: \"Total\" is taken for a row of sums",
		"name,seed,wait\nZo\xeb,7,1\n":       "warning class.csv:2: this is not UTF-8",
		"name,seed,wait\nA,7,1\nB,,\n":       "warning class.csv:3: this row has neither a seed nor an answer",
	} {
		c, err := Read("class.csv", []byte(file), course)
		got := fmt.Sprint(err)
		if err == nil {
			got = "warning " + strings.Join(c.Warnings, "\n")
		}
		if !strings.Contains(got, want) || (err == nil) != strings.HasPrefix(want, "warning") {
			t.Errorf("%.60q: got %s\nwant %s", file, got, want)
		}
	}
}

func TestEachRowIsMarkedWithItsOwnSeed(t *testing.T) {
	// Seed 7 waits 4.4 s on paper, and its ads are the larger records.
	file := "name,seed,wait,winner,offer\n=1+1,7,4.4,ads,?\nB,7,2.2,,code\nC,8,4.4,x,\nD,7,soon,clicks,code\n"
	c, err := Read("class.csv", []byte(file), course)
	if err != nil {
		t.Fatal(err)
	}
	marks, err := c.Mark(t.Context(), lab.Options{}, func(int, int, float64) {})
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	if err := marks.WriteCSV(&b); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"name,seed,right,questions,wait,winner,offer,feedback\n",
		"\n'=1+1,7,2,3,right,right,wrong,",
		"\nB,7,1,3,wrong,missing,right,\"wait: too low, by more than 15%. That is one queue.",
		"\nC,8,0,3,wrong,wrong,missing,",
		"\nD,7,1,3,unreadable,wrong,right,",
	} {
		if !strings.Contains(b.String(), want) {
			t.Errorf("no %q in\n%s", want, &b)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(plainFile)
	f.Add("Title\nname;Seed;wait (ms);behind\n\"A \"\"B\"\"\";1.234;4,5 s;12 000\nA \"B\";'7;1e3;\n")
	f.Fuzz(func(t *testing.T, file string) {
		c, err := Read("class.csv", []byte(file), course)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "class.csv") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		c.labs = nil // the simulations are not under test
		marks, err := c.Mark(t.Context(), lab.Options{}, func(int, int, float64) {})
		if err != nil || len(marks.Students) == 0 {
			t.Fatalf("got %v, %v", marks, err)
		}
		marks.Write(io.Discard)
	})
}
