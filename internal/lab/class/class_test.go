package class

import (
	"bytes"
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
		"Canvas, with a number for the seed": {file: "name,id,\"501: With your seed, how long? (wait)\",1.0,502: Your seed,0.0,503: end-to-end,1.0,504: offer,1.0\nA,991,4.4000,0,7.0000,0,5.9000,0,code,0\n"},
		"Canvas, New Quizzes": {file: `Name,ID,SISID,SectionIDs,ItemID,ItemType,wait,EarnedPoints,ItemID,ItemType,end-to-end,EarnedPoints,ItemID,ItemType,offer,EarnedPoints
A,991,7,3,11,numeric,4.4,0,12,essay,<p><b>5</b>.9&nbsp;s</p>,0,13,choice,<p>code</p>,0`},
		"one id in another's text":   {file: "seed,How long? (wait),\"With the wait, how long? (end-to-end)\",offer\n7,4.4,5.9,code\n"},
		"as on the handout":          {file: "name,seed,wait,end-to-end,offer\nA,Seed 7,wait = 4.4,about 5.9 s,offer = code\n"},
		"lettered":                   {file: "(a) Your seed,(b) wait,(d) end-to-end,(c) offer\n7,4.4,5.9,code\n"},
		"lettered after the id":      {file: "seed,Q1(h) wait,end-to-end (d),offer (c)\n7,4.4,5.9,code\n"},
		"another lab's id as a word": {file: "seed,Until the timeout or the edge: how many second(s)? (wait),\"At this interval, in ms? (end-to-end)\",Which is faster? [offer]\n7,4.4,5900,code\n"},
		"a surname that is a sum":    {file: "Last name,seed,wait,end-to-end,offer\nSum,7,4.4,5.9,code\nTotal,,4.4,5.9,\n"},
		"Moodle, with the questions' texts": {file: `Last name,Question 1,Response 1,Right answer 1,Question 2,Response 2,Question 3,Response 3,Question 4,Response 4
A,offer: which? : storage; code,code,code,wait (in ms),4400,Your seed,7,end-to-end,5.9`},
		"Moodle": {moodle + "A,7,Finished,20 mins,-,4.4,5.9,code\nOverall average,,,,-,,,\n",
			[]Mapping{{"wait", "Response 1"}, {"end-to-end", "Response 2"}, {"offer", "Response 3"}}},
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

// A question's text may use any id as a plain word, and any unit.
func TestAQuestionsWholeTextLeadsToItsOwnColumn(t *testing.T) {
	for _, l := range lab.Course() {
		e, err := l.Exercise(7, lab.Options{})
		if err != nil {
			t.Fatal(err)
		}
		posed, err := e.Pose(t.Context(), false)
		if err != nil {
			t.Fatal(err)
		}
		for _, form := range []string{"%[2]s (%[1]s)", "%[1]s: %[2]s", "(%[4]c) %[3]s %[2]s"} {
			rows := [][]string{{"seed"}, {"7"}}
			for i, q := range posed.Questions {
				rows[0], rows[1] = append(rows[0], fmt.Sprintf(form, q.ID, q.Ask, q.Heading(), 'b'+i)), append(rows[1], "")
			}
			var file bytes.Buffer
			_ = writeRows(&file, rows)
			c, err := Read("class.csv", file.Bytes(), course, nil)
			if err != nil || len(c.Warnings) > 0 {
				t.Fatalf("%s: got %+v, %v", &file, c, err)
			}
			for i, col := range c.answers {
				if factor, _ := col.question.Converts(col.unit); col.question.ID != posed.Questions[i].ID || factor != 1 {
					t.Errorf("%q is taken for %s, in %q", col.heading, col.question.ID, col.unit)
				}
			}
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
		"Last name,First name,ID number\nSum,Wing,7\n":                                      7,
		"Last name,First name\nSum,Wing\nTotal,\n":                                          lab.SeedOf("sum wing"),
		"Name, Vorname;ID\nLee, Ann;7\n":                                                    7,
		"Nombre,Email\nStudent A,student@mail.example\n":                                    lab.SeedOf("student@mail.example"),
		"Student list\nID,Group\n12-345,1\n":                                                lab.SeedOf("12-345"),
		"name,seed\nAnn,JSmith\n":                                                           lab.SeedOf("jsmith"),
		"first name,last name\nAnn,\n":                                                      lab.SeedOf("ann "),
		"name\nAnn Lee\n":                                                                   lab.SeedOf("ann lee"),
		"name,id\nAnn,\n":                                                                   lab.SeedOf("ann "),
	} {
		if r, err := ReadRoster("roster.csv", []byte(file), nil); err != nil || r.Len() != 1 || r.students[0].seed != want {
			t.Errorf("%q: got %+v, %v; want seed %d", file, r, err, want)
		}
	}
	for file, want := range map[string]string{
		"Ann\nBo\n": "no row has a heading", "name\n": "there is no student", "name,seed\nAnn,-1\n": `roster.csv:2: "-1" is not a seed`,
		"name,id\nAnn,2.02612E+11\n":                          "shortened by a spreadsheet",
		"name,id\nZo\xeb,7\n":                                 "roster.csv:2: this is not UTF-8",
		"name,id\nLee, Ann,7\n":                               "roster.csv:2: this row has more cells",
		"Name;Matrikelnummer\nLee, Ann;120307\n":              "--column seed=Matrikelnummer",
		"Nombre;Número de ID;Correo\nA;s4100;a@example.edu\n": "--column 'seed=Número de ID'",
		"Nom;Numéro\nA;4100\n":                                "--column seed=HEADING",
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
		"name,seed,upload,receiver,persisted\nA,7,4.5,3.125,\"66,000\"\n",
		"name;seed;upload;receiver;persisted\nA;7;4,5;3,125;66.000\n",
	} {
		c, err := Read("class.csv", []byte(file), course, nil)
		if want := "A 7 upload=4.5 receiver=3.125 persisted=66000; "; err != nil || digest(c) != want {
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
		"seed,wait,winner\n7,1,ads\n":                          "class.csv:1: the headings name questions of several labs, and one is marked at a time; give its name, aligned-time or two-inputs",
		"seed,Choose a better timeout.\n7,1\n":                 "class.csv:1: no column is named after a question",
		"seed,upload,How much is persisted by alarm?\n7,1,2\n": `warning class.csv:1: column "How much is persisted by alarm?" holds no question's id`,
		"seed,wait (end-to-end)\n7,1\n":                        `class.csv:1: column "wait (end-to-end)" names both wait and end-to-end`,
		"seed,wait (d)\n7,1\n":                                 `warning class.csv:1: column "wait (d)": d is not read as a unit, so bare numbers are in s`,
		"seed,wait in ms: how long (s)\n7,1\n":                 "names two units",
		"seed,wait\n7,1\nforgot,1\n":                           `warning class.csv:3: the seed "forgot" is unlike the others`,
		"8,1\nseed,wait\n7,1\n":                                "warning class.csv:1: this row is above the header",
		"seed,offer\n7,the second\n":                           `warning class.csv:2: offer earns no mark: "the second" is none of its choices`,
		"name,seed,wait\nA,7,1\nB,7,1\n":                       "warning class.csv:3: seed 7 is also that of line 2",
		"name,seed,wait\nA,7,1\na,8,1\n":                       `warning class.csv:3: "a" already has the row at line 2`,
		"id,Response 1,Response 2,Response 3\n7,1,2,3\n":       "class.csv:1: no column is named after a question",
		"seed,Question 1,Response 1\n7,wait,1\n8,offer,code\n": "class.csv:1: no column is named after a question",
		"seed,wait,The wait or the offer\n7,1,code\n":          "warning class.csv:1: lab aligned-time is marked without end-to-end or offer",
		"seed,wait\n7,<p>4</p><p>5</p>\n":                      `warning class.csv:2: wait earns no mark: "4 5" is not a number`,
		"seed,wait\n7,dunno\n":                                 `warning class.csv:2: wait earns no mark: "dunno" is not a number`,
		"seed,resent\n7,\"12,000\"\n":                          `warning class.csv:2: resent earns no mark: "12,000" is ambiguous`,
		"seed;resent\n7;12.000\n":                              `warning class.csv:2: resent earns no mark: "12.000" is ambiguous`,
		"name,seed,wait\nA,7,1\nTotal,,1\n":                    "warning class.csv:3: \"Total\" is taken for a row of sums",
		"name,seed,wait\nZo\xeb,7,1\n":                         "class.csv:2: this is not UTF-8",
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
	// Seed 7 waits 4.4 s on paper, and its checkpoint takes 5.9 s.
	file := "name,seed,wait,end-to-end,offer\n=1+1,7,4.4,5.9,?\nB,7,2.2,,code\nC,8,4.4,999,\nD,7,soon,1,code\n"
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
		"name,seed,right,questions,wait,end-to-end,offer,feedback\n",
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

func TestANumberThatMayBeMisreadCostsNoMarkInSilence(t *testing.T) {
	// With seed s4100, 2852 KiB are persisted in 1.435 s.
	for cells, want := range map[string]string{
		`2852,"1,435"`:  `class.csv:2: upload earns no mark, but "1,435" is ambiguous: it is read as 1435, and 1.435 would be right`,
		`2.852,1.4`:     `class.csv:2: persisted earns no mark, but "2.852" is ambiguous: it is read as 2.852, and 2852 would be right`,
		`"2,852",1.435`: "",
		`2852,9.435`:    "",
	} {
		c, err := Read("class.csv", []byte("seed,persisted,upload\ns4100,"+cells+"\n7,1,1.5\n"), course, nil)
		if err != nil {
			t.Fatal(err)
		}
		marks, err := c.Mark(t.Context(), lab.Options{}, quietly)
		if got := strings.Join(marks.Warnings, "\n"); err != nil || !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", cells, got, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(plainFile)
	f.Add("Title\nname;Seed;wait (ms);resent\n\"A \"\"B\"\"\";1.234;4,5 s;12 000\nA \"B\";'7;1e3;\n")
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
		for _, s := range c.students {
			clear(s.given) // the simulations are not under test
		}
		marks, err := c.Mark(t.Context(), lab.Options{}, quietly)
		if err != nil || len(marks.Students) == 0 {
			t.Fatalf("got %v, %v", marks, err)
		}
		marks.Write(io.Discard)
	})
}
