package flinkconf

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

var (
	scriptName = regexp.MustCompile(`\.(sh|bash|ksh|zsh)$`)
	// launch matches a line that starts Flink, and yamlKey one that only YAML has.
	launch  = regexp.MustCompile(`(?im)^[^#'\n]*(flink[\w}"]*[\s\\]+run\b|(-session|sql-client|standalone-job)\.sh\b|docker run\b)|^\s*-y?D\s*[\w.-]+=`)
	yamlKey = regexp.MustCompile(`(?m)^[\w.-]+:(\s|$)`)
)

func isScript(name, text string) bool {
	return scriptName.MatchString(name) || strings.HasPrefix(text, "#!") || !yamlKey.MatchString(text) && launch.MatchString(sqlComment.ReplaceAllString(text, ""))
}

var sqlComment = regexp.MustCompile(`(?m)^-- .*`)

// script reads the -D and -yD options, and the FLINK_PROPERTIES, of a script's commands.
func (r *reader) script(text string) {
	r.file.Format = Script
	commands, err := r.commands(lineNumbers{first: problem.Pos{File: r.name, Line: 1}}, text)
	if parseErr := (syntax.ParseError{}); errors.As(err, &parseErr) {
		r.problems.Errorf(problem.Pos{File: r.name, Line: int(parseErr.Pos.Line())}, "invalid shell script: %.200s; is the file cut off?", parseErr.Text)
	} else if err != nil {
		r.problems.Errorf(problem.Pos{File: r.name}, "%.200v", err)
	}
	var job *part
	var loose []Setting // of commands that are none of Flink's own, such as a wrapper
	for _, command := range commands {
		if slices.Contains([]string{"echo", "printf"}, command[0].text) {
			continue
		}
		command = r.unquoted(command)
		to, submits := launcherOf(command)
		switch start := launcherIndex(command); {
		case r.dockerRun(command):
		case start < 0:
			loose = append(loose, r.dynamicOptions(command, false)...)
		case !submits:
			r.parts = append(r.parts, part{to, r.launcherOptions(command, start)})
		case job == nil:
			job = &part{to, r.launcherOptions(command, start)}
			r.reviewTarget(job, command)
		case !maps.Equal(modelledValues(job.settings), modelledValues(r.launcherOptions(command, start))):
			r.problems.Errorf(command[0].pos, "a second job, with other options, is submitted here; give a script with only the one that you mean")
		}
	}
	if job != nil {
		r.parts = append(r.parts, *job)
	}
	if len(r.parts) == 0 {
		r.parts = append(r.parts, part{wholeCluster, loose})
		return
	}
	for _, s := range loose {
		r.problems.Warnf(s.Pos, "%s is not part of a command that starts Flink, so it is not read; does the line above end in a backslash, with no blank after it?", s.Key)
	}
}

// unquoted splits a command that is an argument of another, as of bash -c or ssh.
func (r *reader) unquoted(command []word) []word {
	var words []word
	for _, w := range command {
		if launch.MatchString(w.text) && strings.ContainsAny(w.text, " \n") && !strings.HasPrefix(w.text, "-") {
			words = append(words, r.split(lineNumbers{first: w.pos}, w.text)...)
		} else {
			words = append(words, w)
		}
	}
	return words
}

// split returns the words of all the commands in text, or text itself if it is not shell.
func (r *reader) split(lines lineNumbers, text string) []word {
	commands, err := r.commands(lines, text)
	if err != nil {
		return []word{{text: text, pos: lines.first}}
	}
	return slices.Concat(commands...)
}

// commandWords reads a container's command, which is one text or a list of words.
func (r *reader) commandWords(n *yamlfile.Node) []word {
	if n.Is(yamlfile.Scalar) {
		return r.split(r.linesOf(n), n.Text)
	}
	var words []word
	for _, item := range itemsOf(n) {
		words = append(words, r.interpolate(item.Pos, item.Text))
	}
	return r.unquoted(words)
}

// launchers are Flink's scripts beside bin/flink, with the process that each starts.
var launchers = map[string]process{
	"yarn-session.sh": wholeCluster, "kubernetes-session.sh": wholeCluster,
	"flink-yarn-session": wholeCluster, // as Amazon EMR names it
	"jobmanager.sh":      jobManager, "standalone-job.sh": jobManager, "taskmanager.sh": taskManager,
	"sql-client.sh": sessionJob, "sql-gateway.sh": sessionJob,
}

func isAction(text string) bool { return text == "run" || text == "run-application" }

// launcherIndex finds the last word before Flink's options: a launcher, or the `run`
// of bin/flink. It is -1 if the command has none.
func launcherIndex(command []word) int {
	for i, w := range command {
		if _, is := launchers[path.Base(w.text)]; is {
			return i
		}
		if i > 0 && isAction(w.text) && strings.Contains(strings.ToLower(path.Base(command[i-1].text)), "flink") {
			return i
		}
	}
	return -1
}

// launcherOf says which process gets a command's options, and whether it submits a job.
func launcherOf(command []word) (to process, submits bool) {
	switch i := launcherIndex(command); {
	case i < 0:
		return wholeCluster, false
	case !isAction(command[i].text):
		return launchers[path.Base(command[i].text)], false
	}
	if target := targetOf(command); target == "" || target == "local" || target == "yarn-cluster" || strings.HasSuffix(target, "-application") || strings.HasSuffix(target, "-per-job") {
		return wholeCluster, true // the job gets a cluster of its own
	}
	return sessionJob, true
}

// targetOf returns where `flink run` sends its job, or "" if the command does not say.
func targetOf(command []word) string {
	var target, address string
	for i, w := range command {
		flag, value, attached := strings.Cut(w.text, "=")
		if !attached && i+1 < len(command) {
			w = command[i+1]
			value = w.text
		}
		switch flag {
		case "-t", "--target", "-Dexecution.target", "execution.target":
			if w.unknown {
				return ""
			}
			target = value
		case "-m", "--jobmanager", "-yid", "--yarnapplicationId":
			address = value
		case "run-application":
			target = flag
		}
	}
	return cmp.Or(target, address)
}

// reviewTarget draws what follows from where a command sends its job.
func (r *reader) reviewTarget(job *part, command []word) {
	target := targetOf(command)
	switch {
	case target == "yarn-cluster" || target == "yarn-per-job":
		r.file.Only1x = "YARN's per-job mode"
	case command[launcherIndex(command)].text == "run-application":
		r.file.Only1x = "`flink run-application`"
	}
	for _, s := range job.settings {
		if o := byKey[s.Key]; o != nil && o.Scope == ClusterScope && target == "" {
			r.problems.Warnf(s.Pos, "%s has no effect if this job goes to a running cluster, as it does unless execution.target says otherwise; it is taken to start a cluster of its own", s.Key)
		}
	}
	// bin/flink has one parser for -t and another for -m yarn-cluster, and only one of them is asked.
	for _, w := range command {
		switch flag := dynamicFlag(w.text); {
		case flag == "-D" && target == "yarn-cluster":
			r.problems.Warnf(w.pos, "with -m yarn-cluster, Flink reads only -yD; this option is taken as meant, so write -yD for -D")
		case flag == "-yD" && (strings.HasPrefix(target, "yarn-") && target != "yarn-cluster" || strings.HasPrefix(target, "kubernetes-")):
			r.problems.Warnf(w.pos, "with the target %s, Flink reads only -D; this option is taken as meant, so write -D for -yD", units.Quote(target))
		}
	}
}

// switches are the flags of bin/flink that take no value.
var switches = strings.Fields(`-d --detached -n --allowNonRestoredState -q --sysoutLogging -sae --shutdownOnAttachedExit
	-v --verbose -yd --yarndetached -yq --yarnquery -yst --yarnstreaming`)

// launcherOptions reads the options after the launcher, which is command[start].
func (r *reader) launcherOptions(command []word, start int) []Setting {
	for _, w := range command {
		r.file.Version = cmp.Or(r.file.Version, imageVersion(&yamlfile.Node{Pos: w.pos, Text: w.text}))
	}
	options := command[start+1:]
	if isAction(command[start].text) {
		end := r.jarIndex(options)
		for _, s := range r.dynamicOptions(options[end:], false) {
			r.problems.Warnf(s.Pos, "%s has no effect here: Flink gives what follows the jar to the job's own main method; move it before the jar", s.Key)
		}
		return r.withParallelism(r.dynamicOptions(options[:end], true), options[:end])
	}
	return r.dynamicOptions(options, true)
}

var parallelismFlag = regexp.MustCompile(`^(?:-p|--parallelism)(?:=(.+)|(\d+))?$`)

// withParallelism adds the -p of `flink run`, which wins over a -D.
func (r *reader) withParallelism(settings []Setting, args []word) []Setting {
	for i, w := range args {
		found := parallelismFlag.FindStringSubmatch(w.text)
		if found == nil {
			continue
		}
		if w.text = found[1] + found[2]; w.text == "" && i+1 < len(args) {
			w = args[i+1]
		}
		s := r.setting(KeyParallelism, w)
		s.ofJob = true
		return append(settings, s)
	}
	return settings
}

// jarIndex finds the first word that is neither a flag nor a flag's value.
func (r *reader) jarIndex(args []word) int {
	for i := 0; i < len(args); i++ {
		switch w := args[i]; {
		case strings.HasPrefix(w.text, "-"):
			alone := slices.Contains(switches, w.text) || strings.ContainsAny(w.text, "=0123456789")
			if !alone && i+1 < len(args) && !strings.HasPrefix(args[i+1].text, "-") {
				i++
			}
		case w.unknown && !strings.Contains(strings.ToLower(w.text), "jar") && i+1 < len(args):
			r.problems.Warnf(w.pos, "%s is known only when the script is run, so any options in it are unknown", units.Quote(w.text))
		case w.text != "":
			return i
		}
	}
	return len(args)
}

// dynamicFlag returns the -D or -yD with which a word begins, or "".
func dynamicFlag(text string) string {
	for _, flag := range []string{"-D", "-yD"} {
		if strings.HasPrefix(text, flag) {
			return flag
		}
	}
	return ""
}

// dynamicOptions reads -Dkey=value and -D key=value, and the same with -yD. Of a
// command that may not be Flink's, it reads only the keys that it knows.
func (r *reader) dynamicOptions(args []word, flinks bool) []Setting {
	var settings []Setting
	for i := 0; i < len(args); i++ {
		w := args[i]
		flag := dynamicFlag(w.text)
		if flag == "" {
			continue
		}
		option := w.text[len(flag):]
		if option == "" && i+1 < len(args) {
			i++
			w, option = args[i], args[i].text
		}
		key, value, found := strings.Cut(option, "=")
		if key = javaTrim(key); !found {
			value = "true" // as Flink's command line has it
		}
		if w.unknown && strings.ContainsAny(key, "$`") && flinks {
			r.problems.Warnf(w.pos, "the key %s is known only when the script is run, so this option is not read", units.Quote(key))
		} else if flinks && key != "" || byKey[key] != nil {
			w.text = value
			settings = append(settings, r.setting(key, w))
		}
	}
	return settings
}

// setting makes a setting of a value that may hold variables.
func (r *reader) setting(key string, value word) Setting {
	s := NewSetting(key, value.text, value.pos)
	s.unknown = value.unknown
	if o := byKey[key]; o != nil && o.Modelled() && value.uncertain && !value.unknown {
		r.problems.Warnf(s.Pos, "%s depends on the environment or on a condition; it is taken to be %s", key, units.Quote(value.text))
	}
	return s
}

// dockerRun reads a command that starts a container with FLINK_PROPERTIES, and reports whether it is one.
func (r *reader) dockerRun(command []word) bool {
	var properties *word
	var image *yamlfile.Node
	for _, w := range command {
		if text, found := strings.CutPrefix(strings.TrimPrefix(w.text, "--env="), propertiesVariable+"="); found {
			w.text, properties = text, &w
		} else {
			image = cmp.Or(image, imageVersion(&yamlfile.Node{Pos: w.pos, Text: w.text}))
		}
	}
	if properties == nil {
		return false
	}
	r.file.Version = cmp.Or(r.file.Version, image)
	to, submits := launcherOf(command)
	if !submits { // the image's own command follows the flags and the properties
		words := slices.DeleteFunc(operands(command), func(text string) bool { return strings.HasPrefix(text, propertiesVariable) })
		slices.Reverse(words)
		to = processNamed(words...)
	}
	settings := r.properties(lineNumbers{properties.pos, true}, properties.text, image)
	r.parts = append(r.parts, part{to, append(settings, r.dynamicOptions(command, false)...)})
	return true
}

func modelledValues(settings []Setting) map[*Option]string {
	values := map[*Option]string{}
	for _, s := range settings {
		if o := byKey[s.Key]; o != nil && o.Modelled() {
			values[o] = s.Value.Text
		}
	}
	return values
}
