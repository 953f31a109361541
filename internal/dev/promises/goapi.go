package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// checkGo checks the Go names that the docs show, all that can be reached from them, and the example programs.
func checkGo(c comparison, t *tally) error {
	programs, err := readTree(c.old.source, func(name string) bool { return strings.HasPrefix(name, "examples/") && path.Ext(name) == ".go" })
	if err != nil {
		return err
	}
	then, err := exported(c.old)
	if err != nil {
		return err
	}
	now, err := exported(c.today)
	if err != nil {
		return err
	}
	// A page may leave the package out, but then has the name alone in its backticks.
	shown := slices.DeleteFunc(slices.Clone(then), func(o types.Object) bool {
		return !c.shows(fullName(o)) &&
			!slices.ContainsFunc(slices.Collect(maps.Values(programs)), func(source string) bool { return hasWord(source, fullName(o)) }) &&
			!slices.ContainsFunc(c.pages, func(p page) bool { return strings.Contains(p.text, "`"+o.Name()+"`") })
	})
	compareAPI(t, describe(shown, then), describe(now, now))

	for name := range sorted(programs) {
		if path.Base(name) == "main.go" {
			c.checkProgram(t, path.Dir(name))
		}
	}
	return nil
}

// checkProgram builds an example with today's code, and runs it on the scenarios beside it.
func (c comparison) checkProgram(t *tally, name string) {
	dir, program := filepath.Join(c.old.source, name), filepath.Join(c.work, "example")
	sources, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	scenarios, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
	r := run(c.today.source, append([]string{"go", "build", "-o", program}, sources...)...)
	for _, scenario := range scenarios {
		if r.status == 0 {
			r = run(dir, program, "compare", scenario)
		}
	}
	t.require(r.status == 0, breakage{"the program " + name + " no longer works:\n" + r.stderr, []string{name}, []string{"Go"}})
}

func compareAPI(t *tally, then, now api) {
	for name, was := range sorted(then) {
		_, short, _ := strings.Cut(name, ".")
		t.require(now[name] == was, breakage{fmt.Sprintf("in Go, %s was %q, and is %q", name, was, now[name]), []string{name, short}, []string{"Go", lostWords + "|changed"}})
	}
}

// exported lists the exported names of the packages that another module can import.
func exported(t tree) (all []types.Object, err error) {
	r := run(t.source, "go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}} {{.DepOnly}}", "./...")
	if r.status != 0 {
		return nil, fmt.Errorf("cannot list the packages of %s:\n%s", t.source, r.stderr)
	}
	files := map[string]string{}
	from := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	for line := range strings.Lines(r.stdout) { // a package comes after all that it imports
		cells := strings.Split(strings.TrimSpace(line), " ")
		name, file, ours := cells[0], strings.Join(cells[1:len(cells)-1], " "), cells[len(cells)-1] == "false"
		if files[name] = file; !ours || strings.Contains(name, "/internal/") {
			continue
		}
		pkg, err := from.Import(name)
		if err != nil {
			return nil, err
		}
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				all = append(all, pkg.Scope().Lookup(name))
			}
		}
	}
	return all, nil
}

func fullName(o types.Object) string { return o.Pkg().Name() + "." + o.Name() }

// api says what each name is, as "model.Job.Seed" is a "uint64".
type api map[string]string

// describe starts at some of all the exported names. From a type it goes on to its fields,
// its methods and its constants, and from each of those to the types that they name.
func describe(roots, all []types.Object) api {
	a := api{}
	var add func(o types.Object)
	note := func(name, is string) {
		a[name] = is
		for _, o := range all {
			if _, isType := o.(*types.TypeName); isType && hasWord(is, fullName(o)) {
				add(o)
			}
		}
	}
	add = func(o types.Object) {
		name := fullName(o)
		if a[name] != "" {
			return
		}
		if _, isType := o.(*types.TypeName); !isType {
			note(name, typeText(o.Type()))
			return
		}
		if s, ok := o.Type().Underlying().(*types.Struct); ok {
			note(name, "struct") // it may gain fields
			for f := range s.Fields() {
				if f.Exported() {
					note(name+"."+f.Name(), typeText(f.Type()))
				}
			}
		} else {
			note(name, typeText(o.Type().Underlying()))
		}
		for _, receiver := range []types.Type{o.Type(), types.NewPointer(o.Type())} {
			for m := range types.NewMethodSet(receiver).Methods() {
				if m.Obj().Exported() {
					note(name+"."+m.Obj().Name(), typeText(m.Type()))
				}
			}
		}
		for _, other := range all {
			if _, isConstant := other.(*types.Const); isConstant && types.Identical(other.Type(), o.Type()) {
				add(other)
			}
		}
	}
	for _, o := range roots {
		add(o)
	}
	return a
}

// typeText leaves out the names of parameters, which no caller depends on.
func typeText(t types.Type) string {
	list := func(tuple *types.Tuple) string {
		var parts []string
		for v := range tuple.Variables() {
			parts = append(parts, typeText(v.Type()))
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	switch t := t.(type) {
	case *types.Signature:
		return fmt.Sprintf("func%s %s, variadic: %t", list(t.Params()), list(t.Results()), t.Variadic())
	case *types.Interface: // one more method would break those who implement it
		return fmt.Sprintf("interface of %d methods", t.NumMethods())
	default:
		return types.TypeString(t, (*types.Package).Name)
	}
}
