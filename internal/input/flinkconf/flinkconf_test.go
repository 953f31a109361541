package flinkconf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

func TestValueGrammar(t *testing.T) {
	for key, cases := range map[string]map[string]string{
		KeyInterval: {
			"20000": "20s", " 4sec ": "4s", "3 MINUTES": "3min", "1500µs": "1ms", "pt1m30s": "90s", "PT1.5S": "1500ms", "P1D": "1d",
			"9223372036854775807": "9223372036854775807ms",
			"1.5s":                "write 1500ms", "5 mins": "write 5min", "1hr": "write 1h", "1us": "write 1micros", "1m30s": "write 90s", "1_000": "write 1s",
			"5\u00a0s": "write 5s", `"5s"`: "write 5s, with nothing around it", "${X}": "placeholders", "-1": "0 or more", "P1W": "whole number",
			"PT-1S": "0 or more", "9223372036854775807s": "whole number", "": "whole number",
		},
		keyMinSegment: {"16384": "16kb", "16k": "16kb", "64 KB": "64kb", "32KiB": "write 32kb", "1.5g": "write 1536mb", "1 byte": "write 1b"},
		KeySlots:      {"+2": "2", "010": "10", "2.0": "write 2", "two": "in digits", "2147483648": "at most 2147483647"},
		KeyUnaligned:  {"TRUE": "true", "yes": "write true", "off": "write false", "1": "write true or false"},
		KeyMode:       {"exactly_once": "EXACTLY_ONCE", "exactly-once": "did you mean `EXACTLY_ONCE`?"},
		KeyRestart:    {"Disable": "none", "fixeddelay": "fixed-delay", "fixed_delay": "did you mean `fixed-delay`?"},

		restart + "exponential-delay.jitter-factor": {"1e-1": "0.1", "0.5d": "0.5", "NaN": "write a number", "10%": "write 0.1"},
	} {
		for text, want := range cases {
			refused := strings.ContainsAny(want, " ") || want == "placeholders"
			v, err := byKey[key].Parse(text)
			if refused && (err == nil || !strings.Contains(err.Error(), want)) || !refused && (err != nil || v.String() != want) {
				t.Errorf("%s: %q gives %v, %v; want %s", key, text, v, err, want)
			}
		}
	}
}

func TestEachOptionSetsItsOwnField(t *testing.T) {
	for _, o := range modelled {
		if o.field == "" {
			continue
		}
		job := V2.defaults()
		want := map[Kind]Value{
			Duration: {N: 77}, Size: {N: 77}, Int: {N: 77}, Float: {Float: 7.7}, Bool: {Bool: !o.Default(V2).Bool},
		}[o.Kind]
		if o.Kind == Text {
			want.Text = o.Words[1]
		}
		want.Kind = o.Kind
		o.set(&job, want)
		for _, other := range modelled {
			if got := other.Of(job); other == o && got != want || other != o && got != other.Default(V2) {
				t.Errorf("after setting %s to %v, %s is %v", o.Key, want, other.Key, got)
			}
		}
	}
}

func TestReadFile(t *testing.T) {
	const deployment = "apiVersion: v1\nkind: FlinkDeployment\nspec:\n  flinkConfiguration: {pipeline.name: a}\n"
	for _, c := range []struct{ name, text, want string }{
		{"prod-flink-conf.yaml", "rest.port: 1#x\n\tio.a : \"b: c\"\nio.b:2\n", `rest.port=1@1 io.a="b: c"@2 f:3: Flink skips`},
		{"config.yaml", "", "leaves every option at its default"},
		{"config.yaml", "---\n# nothing\n", "leaves every option at its default"},
		{"config.yaml", "io:\n  a: 1\n  b.c: {d: 2}\n", "io.a=1@2 io.b.c.d=2@3"},
		{"config.yaml", "io: &x {a: 1}\nfs: {<<: *x, b: 2}\n", "io.a=1@1 fs.b=2@2 f:2: Flink does not apply a merge key"},
		{"config.yaml", "io.a:\n", "f:1: io.a has no value"},
		{"config.yaml", "io.a: 1\n---\n", "second YAML document"},
		{"compose.yaml", "services: {db: {image: x}}\n", "not a Flink config file"},
		{"dump.json", `{"rest": {"/config": {"a": 1}}}`, "not a Flink config file"},
		{"page.html", "<html>Bad Gateway</html>", "not a Flink config file"},
		{"job.properties", "execution.checkpointing.interval=5s\n", "write `key: value`"},
		{"chart.yaml", "io.a: {{ .Values.a }}\n", "template"},
		{"stdin", "-- a; b\n/* SET 'x' = '1'; */ set io.a = 5 s; -- it's\nSET 'io.b'='it''s;'", "io.a=5 s@2 io.b=it's;@3"},
		{"a.sql", "SET 'io.a' = '1'; RESET; SET; SELECT 'SET x=1;', `;` - 1 / 2;\nSET 'io.b' = '2';", "io.b=2@2"},
		{"a.sql", "INSERT INTO t SELECT 1;\nSET 'state.backend' = 'x';", "f:2: state.backend is set after the script's last job"},
		{"a.sql", "\nSET 'io.a' = '1'\nSET 'io.b' = '2';", "f:2: Flink would refuse this statement"},
		{"a.sql", "SET \"io.a\" = \"1\";", "single quotes"},
		{"a.sql", "SET 'io.a' = '1';\nSET 'io.b' = '2", "f:2: a quote or comment opens here"},
		{"k.yaml", "---\n" + deployment + "---\n", "pipeline.name=a@5"},
		{"k.yaml", deployment + "---\n" + deployment, "f:6: a second FlinkDeployment"},
		{"k.yaml", "apiVersion: v1\nkind: FlinkDeployment\n", "cut off"},
		{"k.yaml", "apiVersion: v1\nkind: Service\n", "no FlinkDeployment"},
		{"k.yaml", "apiVersion: v1\nkind: List\nitems:\n- kind: ConfigMap\n  data:\n    flink-conf.yaml: |\n      io.a: 1\n      io.a: 2\n", "io.a=1@7 io.a=2@8"},
		{"k.yaml", "apiVersion: v1\nkind: ConfigMap\ndata:\n  config.yaml: |\n    io:\n      a: 1\n", "io.a=1@6"},
	} {
		var problems problem.List
		var parts []string
		for _, s := range ReadFile(c.name, []byte(c.text), &problems).Settings {
			parts = append(parts, fmt.Sprintf("%s=%s@%d", s.Key, s.Value, s.Pos.Line))
		}
		for _, p := range problems.All() {
			parts = append(parts, strings.Replace(p.String(), c.name, "f", 1))
		}
		if got := strings.Join(parts, " "); got != c.want && (len(problems.All()) == 0 || !strings.Contains(got, c.want)) {
			t.Errorf("%s with %q:\n got %s\nwant %s", c.name, c.text, got, c.want)
		}
	}
}

// FuzzValue checks that a value's spelling, and the one offered for a refused
// value, are Flink's; and that a scenario's own fields read sizes as Flink does.
func FuzzValue(f *testing.F) {
	for _, seed := range []string{"5 s", "1.5s", "PT1M30S", "32KiB", "16k", "+2", "1e-1d", "TRUE", "fixeddelay", "${X}", "9223372036854775807"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, key := range []string{KeyInterval, keyMinSegment, KeySlots, KeyUnaligned, KeyRestart, restart + "exponential-delay.jitter-factor"} {
			o := byKey[key]
			v, err := o.Parse(text)
			if meant, ok := o.meant(text); err != nil && ok {
				if _, err := o.Parse(meant); err != nil {
					t.Errorf("%s: for %q it offers %q, but %v", key, text, meant, err)
				}
			}
			if again, _ := o.Parse(v.String()); err == nil && again != v {
				t.Errorf("%s: %q gives %v, which reads back as %v", key, text, v, again)
			}
			if size, sizeErr := units.ParseSize[model.Bytes](text); o.Kind == Size && err == nil && sizeErr == nil && int64(size) != v.N {
				t.Errorf("%q is %d to Flink, but %d in a scenario", text, v.N, size)
			}
		}
	})
}
