package yamlfile

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// MaxSize is the largest file, in bytes.
const MaxSize = 1 << 20

// Text decodes a file of at most [MaxSize] bytes: UTF-8, or UTF-16 with a byte
// order mark. Lines end in \n. Other bytes become U+FFFD, which harms no comment.
func Text(file string, data []byte, problems *problem.List) (string, bool) {
	at := problem.Pos{File: file}
	if len(data) > MaxSize {
		problems.Errorf(at, "the file is larger than the limit of 1 MiB")
		return "", false
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil || strings.ContainsRune(text, 0) {
		problems.Errorf(at, "this is a binary file, or text in an unknown encoding; save it as UTF-8 text")
		return "", false
	}
	return lineEnds.Replace(text), true
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read reads a file of one document. It returns nil if nothing can be read from
// it, and a tree if the errors, such as a repeated key, leave one.
func Read(file string, data []byte, problems *problem.List) *Node {
	text, ok := Text(file, data, problems)
	if !ok {
		return nil
	}
	docs, ok := Documents(problem.Pos{File: file, Line: 1}, text, problems)
	docs = slices.DeleteFunc(docs, func(doc *Node) bool { return doc.Kind == Null })
	switch {
	case !ok:
		return nil
	case len(docs) == 0:
		problems.Errorf(problem.Pos{File: file}, "the file is empty")
		return nil
	case len(docs) > 1:
		problems.Errorf(docs[1].Pos, "a second YAML document starts here; remove the `---` above it, or give it a file of its own")
	}
	docs[0].refuseGarbled(problems)
	return docs[0]
}

// Value reads the YAML of a flag's value. It returns nil after an error.
func Value(flag, text string, problems *problem.List) *Node {
	at := problem.Pos{File: flag}
	docs, ok := Documents(at, text, problems)
	switch {
	case !ok:
		return nil
	case len(docs) == 0:
		return &Node{Pos: at}
	case len(docs) > 1:
		problems.Errorf(at, "the value holds a second YAML document; give one value")
		return nil
	}
	return docs[0]
}

// Documents reads the documents of text, of which an empty one is Null. Its first line is
// start; if that has no Line, neither have the nodes.
func Documents(start problem.Pos, text string, problems *problem.List) (docs []*Node, ok bool) {
	c := converter{start: start, problems: problems, anchors: map[*yaml.Node]*anchor{}}
	decoder := yaml.NewDecoder(strings.NewReader(joinSurrogates(text)))
	for {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return docs, true
		} else if err != nil {
			c.syntaxError(err, text)
			return nil, false
		}
		for _, content := range doc.Content {
			root := c.convert(content, 0)
			if c.stopped {
				return nil, false
			}
			docs = append(docs, root)
		}
	}
}

var jsonEscape = regexp.MustCompile(`(?i)\\(?:ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|.)`)

// joinSurrogates spells out the pairs with which JSON writes an emoji, and which YAML refuses.
func joinSurrogates(text string) string {
	if !json.Valid([]byte(text)) {
		return text
	}
	return jsonEscape.ReplaceAllStringFunc(text, func(escape string) string {
		var char string
		if len(escape) == len(`\ud83d\ude00`) && json.Unmarshal([]byte(`"`+escape+`"`), &char) == nil {
			return char
		}
		return escape
	})
}

func (c *converter) syntaxError(err error, text string) {
	var load *yaml.LoadError
	if !errors.As(err, &load) {
		c.problems.Errorf(c.start, "invalid YAML: %v", err)
		return
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	line := load.Mark.Line
	if load.Stage == yaml.ReaderStage {
		line = 1 + strings.Count(text[:min(load.Mark.Index, len(text))], "\n")
	}
	// The parser notices an open bracket or quote, or a missing colon, only on a
	// later line. Its context mark is where the fault began.
	if context := load.ContextMark.Line; context > 0 && !strings.Contains(load.ContextMsg, "block") && !strings.Contains(load.Message, "tab") {
		line = context
	}
	line = min(max(line, 1), len(lines))
	c.problems.Errorf(c.pos(line), "invalid YAML: %s; %s", load.Message, syntaxHint(load, lines[max(line-2, 0):line]))
}

var tightColon = regexp.MustCompile(`^[\s-]*[\pL][\pL\d._-]*(:\S|\s*=)`)

// syntaxHint guesses what to change, from the faulty line and the one before it.
func syntaxHint(err *yaml.LoadError, lines []string) string {
	last := lines[len(lines)-1]
	indent := last[:len(last)-len(strings.TrimLeft(last, " \t"))]
	switch {
	case strings.Contains(indent, "\t") || strings.Contains(err.Message, "tab"):
		return "indent with spaces, not tabs"
	case strings.ContainsAny(lines[0]+last, "\u00a0\u202f\u3000："):
		return "this line or the one above has a no-break space, or a wide space or colon; retype it with plain ones"
	case strings.HasPrefix(last, "```"):
		return "remove the Markdown fence, the lines of ``` around the text"
	case strings.Contains(last, "{{"):
		return "if this is a template, render it first"
	case strings.Contains(err.ContextMsg, "flow"), strings.Contains(err.ContextMsg, "quoted"):
		return "close each bracket and quote, and put commas between items; is the file cut off?"
	case tightColon.MatchString(last) || tightColon.MatchString(lines[0]):
		return "write `key: value`, with a space after the colon, here and on the line above"
	case strings.Contains(err.Message, "mapping values"):
		return "check the indentation, and put a value that holds `: ` in quotes"
	case err.Stage == yaml.ReaderStage:
		return "remove the character, or save the file as UTF-8 text"
	case strings.Contains(err.Message, "anchor"):
		return "define the anchor first, or put a value that starts with * in quotes"
	}
	return "check the indentation and the colons"
}

// refuseGarbled finds text that [Text] could not decode.
func (n *Node) refuseGarbled(problems *problem.List) {
	check := func(at problem.Pos, text string) {
		if strings.ContainsRune(text, '\uFFFD') {
			problems.Errorf(at, "this line is not valid UTF-8; save the file as UTF-8")
		}
	}
	check(n.Pos, n.Text)
	for _, item := range n.Items {
		item.refuseGarbled(problems)
	}
	for _, e := range n.Entries {
		check(e.Pos, e.Key)
		e.Value.refuseGarbled(problems)
	}
}
