package flinkconf

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/problem"
)

var (
	// sqlToken matches a comment, a quoted text, or else something to go on with.
	sqlToken = regexp.MustCompile("^(?s:--[^\n]*|/\\*.*?\\*/|'(?:[^']|'')*'|`[^`]*`|\"[^\"]*\"|[^-/'`\";]+|[-/;])")

	sqlStart     = regexp.MustCompile(`(?is)^(?:\s|--[^\n]*\n|/\*.*?\*/)*(?:set|reset|create|use|insert|add|load)\s+[^\s:]`)
	sqlPrompt    = regexp.MustCompile(`(?m)^Flink SQL> ?`) // comes along when lines are copied from the client
	sqlVerb      = regexp.MustCompile(`^[A-Za-z]+`)
	sqlSet       = regexp.MustCompile(`(?i)^set\s*(?:'((?:[^']|'')*)'|([^\s'=]+))\s*=\s*(?:'((?:[^']|'')*)'|([^'\n]+))$`)
	sqlReset     = regexp.MustCompile(`(?i)^reset\s*(?:'((?:[^']|'')*)'|([^\s'=]*))$`)
	sqlAlignment = regexp.MustCompile(`'scan\.watermark\.alignment\.group'\s*=`)
	plainWord    = regexp.MustCompile(`^[\w.$-]+$`)
)

func looksLikeSQL(text string) bool { return sqlStart.MatchString(text) }

type statement struct {
	pos  problem.Pos
	text string // without comments
}

// statements splits a script at the semicolons outside quotes and comments.
func statements(at problem.Pos, text string, problems *problem.List) []statement {
	var all []statement
	var current strings.Builder
	start := at
	for text += "\n;"; text != ""; {
		token := sqlToken.FindString(text)
		rest := text[len(token):]
		if !strings.HasPrefix(token, "'") { // a no-break space comes along when a script is copied from a page
			token = strings.ReplaceAll(token, "\u00a0", " ")
		}
		switch {
		case token == "" || token == "/" && strings.HasPrefix(text, "/*"):
			problems.Errorf(at, "a quote or comment opens here and never closes; is the file cut off?")
			return all
		case token == ";":
			all = append(all, statement{start, strings.TrimSpace(current.String())})
			current.Reset()
		case strings.HasPrefix(token, "/*+") && current.Len() > 0: // a hint, which may hold a sink's options
			current.WriteString(token)
		case strings.HasPrefix(token, "--"), strings.HasPrefix(token, "/*"):
		case current.Len() > 0:
			current.WriteString(token)
		default:
			word := strings.TrimLeft(token, " \t\n")
			start.Line = at.Line + strings.Count(token[:len(token)-len(word)], "\n")
			current.WriteString(word)
		}
		at.Line += strings.Count(token, "\n")
		text = rest
	}
	return all
}

func (r *reader) sql(start problem.Pos, text string) {
	script := statements(start, sqlPrompt.ReplaceAllString(text, ""), r.problems)
	r.file.Format, r.file.Sinks = SQL, sinksOf(script, r.problems)
	for _, s := range script {
		if sqlAlignment.MatchString(s.text) {
			r.file.unread = append(r.file.unread, Gap{"scan.watermark.alignment.group", s.pos, alignmentGap})
		}
	}
	r.parts = append(r.parts, part{sessionJob, sqlSettings(script, r.problems)})
}

// sqlSettings reads the SET and RESET statements of a script, and skips the others.
func sqlSettings(script []statement, problems *problem.List) []Setting {
	var settings []Setting
	var lastJob problem.Pos
	changes := 0
	for _, s := range script {
		verb := strings.ToUpper(sqlVerb.FindString(s.text))
		if verb == "SET" || verb == "RESET" {
			if changes++; changes > MaxSettings {
				problems.Errorf(s.pos, "there are more SET and RESET statements than the limit of 5,000")
				return nil
			}
		}
		switch verb {
		case "SET":
			if setting, ok := readSet(s, problems); ok {
				settings = append(settings, setting)
			}
		case "RESET":
			parts := sqlReset.FindStringSubmatch(s.text)
			if parts == nil {
				problems.Errorf(s.pos, "Flink would refuse this statement; write RESET 'key';")
				continue
			}
			key := parts[1] + parts[2]
			settings = slices.DeleteFunc(settings, func(old Setting) bool { return key == "" || old.Key == key })
		case "INSERT", "EXECUTE", "SELECT":
			lastJob = s.pos
		}
	}
	for _, s := range settings {
		if _, known := byKey[s.Key]; known && lastJob.Line > 0 && s.Pos.Line > lastJob.Line {
			problems.Warnf(s.Pos, "%s is set after the script's last job, at %s, so it has no effect on that job; move it up", s.Key, lastJob)
		}
	}
	return settings
}

func readSet(s statement, problems *problem.List) (Setting, bool) {
	parts := sqlSet.FindStringSubmatch(s.text)
	switch {
	case strings.EqualFold(s.text, "SET"): // lists the options
		return Setting{}, false
	case parts == nil, parts[2] != "" && !plainWord.MatchString(parts[2]):
		problems.Errorf(s.pos, "Flink would refuse this statement; write SET 'key' = 'value'; with straight single quotes and a semicolon")
		return Setting{}, false
	}
	value := strings.ReplaceAll(parts[3], "''", "'") + parts[4]
	return NewSetting(javaTrim(parts[1]+parts[2]), javaTrim(value), s.pos), true
}
