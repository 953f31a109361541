package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	commandInHelp = regexp.MustCompile(`(?m)^  ([a-z]+) `)
	flagInHelp    = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+)\s`)
)

func checkCommands(c comparison, t *tally) error {
	for _, command := range matches(commandInHelp, 1, c.ask(c.old, "--help").stdout) {
		then := c.ask(c.old, command, "--help")
		if then.status != 0 || !c.shows(command) {
			continue
		}
		now := c.ask(c.today, command, "--help")
		if t.require(now.status == 0, lost("command", "the command "+command, command)); now.status != 0 {
			continue
		}
		for _, flag := range slices.DeleteFunc(matches(flagInHelp, 1, then.stdout), func(flag string) bool { return !c.shows(flag) }) {
			kept := slices.Contains(matches(flagInHelp, 1, now.stdout), flag)
			if t.require(kept, lost("", fmt.Sprintf("the flag %s of %s", flag, command), flag, command+" "+flag)); kept {
				c.checkValues(t, command, flag)
			}
		}
	}
	t.require(c.ask(c.today, "--version").status == c.ask(c.old, "--version").status, lost("", "the flag --version", "--version"))
	return nil
}

// checkValues is for a flag that takes only some words. It tries each word that the docs
// have in code on a line with the flag. With --help, the program reads the flag and stops.
func (c comparison) checkValues(t *tally, command, flag string) {
	takes := func(version tree, value string) bool {
		return c.ask(version, command, flag+"="+value, "--help").status == 0
	}
	if takes(c.old, "no-such-word") {
		return
	}
	var words []string
	for _, p := range c.pages {
		for line := range strings.Lines(p.text) {
			if code := strings.Join(matches(codeSpan, 1, line), " "); hasWord(code, flag) {
				words = append(words, word.FindAllString(code, -1)...)
			}
		}
	}
	slices.Sort(words)
	for _, value := range slices.Compact(words) {
		if !strings.HasPrefix(value, "-") && takes(c.old, value) {
			t.require(takes(c.today, value), lost("", fmt.Sprintf("the value %s of %s %s", value, command, flag), value, flag+" "+value))
		}
	}
}
