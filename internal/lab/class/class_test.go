package class

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ckptsim/ckptsim/internal/lab"
)

var course = lab.All()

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
		c, err := Read("class.csv", []byte(file), course, nil)
		if err != nil {
			t.Errorf("%q: %v", file, err)
		} else if got, want := digest(c), "Zoë 7 wait=4.5 offer=code; B 1234 offer=storage; "; got != want || len(c.Warnings) != 1 { // of end-to-end
			t.Errorf("%q says %q, with %q; want %q", file, got, c.Warnings, want)
		}
	}
}

func TestExportsOfQuizzesEarnEveryMark(t *testing.T) {
	const moodle = "\ufeff\"Last name\",\"ID number\",State,\"Time taken\",Grade/3.00,\"Response 1\",\"Response 2\",\"Response 3\"\n"
	for name, c := range map[string]struct {
		file     string
		mappings []Mapping
	}{
		"numbered headings": {file: "student,seed,wait,Time taken,Q2 end-to-end,Q3 offer\ns101,7,4.4,5,5.9,code\n"},
		"Google Forms": {file: `Timestamp,Email Address,Your seed,"wait (in ms, within 15%)",wait [Score],wait [Feedback],end_to_end_s,offer (one word)
3/1/2026 10:00:00,a@example.edu,7,4400,0 / 1,,5.9,code: a check that takes half the time for a record`},
		"semicolons": {file: "name;seed;wait (in s, within 15%);end-to-end in ms;offer\nA;7;4,4;5900;code\n"},
		"Canvas": {file: `name,id,sis_id,section,attempt,501: What is your seed?,0.0,502: wait: How long with your seed?,1.0,"503: end-to-end, with the wait",1.0,504: offer,1.0,score
A,991,s101,B,1,7,0,4.4,0,5.9,0,code,0,0`},
		"Canvas, with a number for the seed": {file: "name,id,\"501: With your seed, what is wait?\",1.0,502: Your seed,0.0,503: end-to-end,1.0,504: offer,1.0\nA,991,4.4000,0,7.0000,0,5.9000,0,code,0\n"},
		"Canvas, New Quizzes": {file: `Name,ID,SISID,SectionIDs,ItemID,ItemType,wait,EarnedPoints,ItemID,ItemType,end-to-end,EarnedPoints,ItemID,ItemType,offer,EarnedPoints
A,991,7,3,11,numeric,4.4,0,12,essay,<p><b>5</b>.9&nbsp;s</p>,0,13,choice,<p>code</p>,0`},
		"one id in another's text":    {file: "seed,How long? (wait),\"With the wait, how long? (end-to-end)\",offer\n7,4.4,5.9,code\n"},
		"as on the handout":           {file: "name,seed,wait,end-to-end,offer\nA,Seed 7,wait = 4.4,about 5.9 s,offer = code\n"},
		"Moodle, with the seed first": {file: "Last name,ID number,Response 1,Response 2,Response 3,Response 4\nA,55,7,4.4,5.9,code\n"},
		"Moodle, with the questions' texts": {file: `Last name,Question 1,Response 1,Right answer 1,Question 2,Response 2,Question 3,Response 3,Question 4,Response 4
A,offer: which? : storage; code,code,code,wait (in ms),4400,Your seed,7,end-to-end,5.9`},
		"Moodle": {file: moodle + "A,7,Finished,20 mins,-,4.4,5.9,code\nOverall average,,,,-,,,\n"},
		"Moodle, in another order": {moodle + "A,s101,Finished,7,-,code,5.9,4.4\n",
			[]Mapping{{"seed", "time"}, {"wait", "response 3"}, {"End_to_end", "Response 2"}, {"offer", "Response 1"}}},
	} {
		class, err := Read("class.csv", []byte(c.file), course, c.mappings)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if marks, err := class.Mark(t.Context(), lab.Options{}, quietly); err != nil || len(marks.Students) != 1 || marks.Students[0].Right != 3 {
			t.Errorf("%s: got %+v, %v", name, marks, err)
		}
	}
}

func quietly(int, int, float64) {}

func TestARostersSeeds(t *testing.T) {
	for file, want := range map[string]uint64{
		"name,seed,id\nAnn,7,8\n": 7,
		"First name;Last name;ID number;Email address\nAnn;Lee;20261234;a@example.edu\n":    20261234,
		"Student,ID,SIS User ID,Section\n    Points Possible,,,\n\"Lee, Ann\",991,S101,B\n": lab.SeedOf("s101"),
		"name,E-mail\nAnn,a@example.edu\n":                                                  lab.SeedOf("a@example.edu"),
		"Class of spring\nstudent\r\n20261234\r\n":                                          20261234,
		"name\nAnn Lee\n": lab.SeedOf("ann lee"),
		"name,id\nAnn,\n": lab.SeedOf("ann "),
	} {
		if r, err := ReadRoster("roster.csv", []byte(file), nil); err != nil || r.Len() != 1 || r.students[0].seed != want {
			t.Errorf("%q: got %+v, %v; want seed %d", file, r, err, want)
		}
	}
	for file, want := range map[string]string{
		"Ann\nBo\n": "no row has a heading", "name\n": "there is no student", "name,seed\nAnn,-1\n": `roster.csv:2: "-1" is not a seed`,
		"name,id\nAnn,2.02612E+11\n": "shortened by a spreadsheet",
	} {
		if _, err := ReadRoster("roster.csv", []byte(file), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v; want %s", file, err, want)
		}
	}
}

func TestAnExportWithoutSeedsHasThoseOfTheRoster(t *testing.T) {
	for roster, export := range map[string]string{
		"Student,ID,SIS User ID\nA,991,s101\n": "Name,ID,SISID,wait\nA,991,s101,4\n",
		"name,email\nA,a@example.edu\n":        "Timestamp,Email Address,wait\n3/1/2026,A@example.edu,4\n",
	} {
		r, err := ReadRoster("roster.csv", []byte(roster), nil)
		if err != nil {
			t.Fatal(err)
		}
		if c, err := Read("class.csv", []byte(export), course, nil); err != nil || c.students[0].seed != r.students[0].seed {
			t.Errorf("%q: got %+v, %v; want seed %d", export, c, err, r.students[0].seed)
		}
	}
}

func TestAFilesFractionsSettleItsThousands(t *testing.T) {
	for _, file := range []string{
		"name,seed,wait,drain,behind\nA,7,4.5,3.125,\"66,000\"\n",
		"name;seed;wait;drain;behind\nA;7;4,5;3,125;66.000\n",
	} {
		c, err := Read("class.csv", []byte(file), course, nil)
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
		"seed,wait,Wait\n7,1,2\n":                     `class.csv:1: there are two columns for wait: "wait" and "Wait"`,
		"seed,wait (KiB)\n7,1\n":                      "class.csv:1: column \"wait (KiB)\": that unit does not fit",
		"seed,wait\n7,1\n?,1\n":                       `class.csv:3: "?" is not a seed`,
		"seed,wait\n7.5,1\n":                          `class.csv:2: "7.5" is not a seed`,
		"seed,wait\n1.23457E+11,1\n":                  "class.csv:2: the seed \"1.23457E+11\" has been shortened",
		"seed,wait\n7,4,5\n":                          "class.csv:2: this row has more cells",
		"seed,wait,offer\n7,4,5,\n8,4,code\n":         "class.csv:2: this row has more cells",
		"name,seed,wait\n\"A,7,1\nB,8,2\n":            "class.csv:2: a quote is opened here",
		"seed,wait\n" + strings.Repeat("7,1\n", 5001): "more rows than the limit of 5,000",

		"seed,wait,ofer\n7,1,code\n":                           "warning class.csv:1: column \"ofer\" is no question, and is not marked; did you mean `offer`?",
		"seed,wait,Q2,Why?\n7,1,2,so\n":                        `warning class.csv:1: column "Q2" holds no question's id, and is not marked`,
		"seed,wait\n7,1\n":                                     "warning class.csv:1: lab aligned-time is marked without end-to-end or offer",
		"seed,wait,Why the wait\n7,1,so\n":                     `warning class.csv:1: column "Why the wait" is not read, since wait is taken from "wait"`,
		"seed,offer\n7,the second\n":                           `warning class.csv:2: offer earns no mark: "the second" is none of its choices`,
		"name,seed,wait\nA,7,1\nB,7,1\n":                       "warning class.csv:3: seed 7 is also that of line 2",
		"name,seed,wait\nA,7,1\na,8,1\n":                       `warning class.csv:3: "a" already has the row at line 2`,
		"id,Response 1,Response 2,Response 3\n7,1,2,3\n":       "class.csv:1: no column is named after a question",
		"seed,Question 1,Response 1\n7,wait,1\n8,offer,code\n": "class.csv:1: the answers are numbered, and do not fit just one lab",
		"seed,wait,The wait or the offer\n7,1,code\n":          `warning class.csv:1: column "The wait or the offer" is taken for offer`,
		"seed,wait\n7,<p>4</p><p>5</p>\n":                      `warning class.csv:2: wait earns no mark: "4 5" is not a number`,
		"seed,wait\n7,dunno\n":                                 `warning class.csv:2: wait earns no mark: "dunno" is not a number`,
		"seed,behind\n7,\"12,000\"\n":                          `warning class.csv:2: behind earns no mark: "12,000" is ambiguous`,
		"seed;behind\n7;12.000\n":                              `warning class.csv:2: behind earns no mark: "12.000" is ambiguous`,
		"name,seed,wait\nA,7,1\nTotal,7,1\n":                   "warning class.csv:3: \"Total\" is taken for a row of sums",
		"name,seed,wait\nZo\xeb,7,1\n":                         "warning class.csv:2: this is not UTF-8",
		"name,seed,wait\nA,7,1\nB,,\n":                         "warning class.csv:3: this row has neither a seed nor an answer",
	} {
		c, err := Read("class.csv", []byte(file), course, nil)
		got := fmt.Sprint(err)
		if err == nil {
			got = "warning " + strings.Join(c.Warnings, "\n")
		}
		if !strings.Contains(got, strings.TrimPrefix(want, "warning ")) || (err == nil) != strings.HasPrefix(want, "warning") {
			t.Errorf("%.60q: got %s\nwant %s", file, got, want)
		}
	}
}

func TestEachRowIsMarkedWithItsOwnSeed(t *testing.T) {
	// Seed 7 waits 4.4 s on paper, and its ads are the larger records.
	file := "name,seed,wait,winner,offer\n=1+1,7,4.4,ads,?\nB,7,2.2,,code\nC,8,4.4,x,\nD,7,soon,clicks,code\n"
	c, err := Read("class.csv", []byte(file), course, nil)
	if err != nil {
		t.Fatal(err)
	}
	marks, err := c.Mark(t.Context(), lab.Options{}, quietly)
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
		if r, err := ReadRoster("roster.csv", []byte(file), nil); err == nil && r.Len() == 0 {
			t.Fatal("a roster has no student")
		}
		c, err := Read("class.csv", []byte(file), course, nil)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "class.csv") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		c.labs = nil // the simulations are not under test
		marks, err := c.Mark(t.Context(), lab.Options{}, quietly)
		if err != nil || len(marks.Students) == 0 {
			t.Fatalf("got %v, %v", marks, err)
		}
		marks.Write(io.Discard)
	})
}
