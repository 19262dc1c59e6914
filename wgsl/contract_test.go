package wgsl

import (
	"go/ast"
	"go/build"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// goSide evaluates expressions inside the module's packages, where unexported names are in scope.
type goSide struct {
	fset     *token.FileSet
	config   types.Config
	packages map[string]*types.Package
}

func newGoSide(t *testing.T) *goSide {
	list := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "gnomon/internal/render")
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(output)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	g := &goSide{fset: token.NewFileSet(), packages: map[string]*types.Package{}}
	g.config.Sizes = types.SizesFor("gc", "wasm")
	g.config.IgnoreFuncBodies = true
	g.config.Importer = importer.ForCompiler(g.fset, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	return g
}

// eval takes the text of an annotation, "PACKAGE: EXPRESSION".
func (g *goSide) eval(t *testing.T, annotation string) types.TypeAndValue {
	dir, expression, _ := strings.Cut(annotation, ": ")
	if g.packages[dir] == nil {
		found, err := build.ImportDir(filepath.Join("..", dir), 0)
		if err != nil {
			t.Fatal(err)
		}
		var parsed []*ast.File
		for _, name := range found.GoFiles {
			source, _ := os.ReadFile(filepath.Join(found.Dir, name))
			file, _ := parser.ParseFile(g.fset, name, source, 0)
			parsed = append(parsed, file)
		}
		if g.packages[dir], err = g.config.Check(dir, g.fset, parsed, nil); err != nil {
			t.Fatal(err)
		}
	}
	result, err := types.Eval(g.fset, g.packages[dir], token.NoPos, expression)
	if err != nil {
		t.Fatalf("%s: %v", annotation, err)
	}
	return result
}

// scalar is one number in a struct, with the name of the innermost field that holds it.
type scalar struct {
	offset int64
	field  string
	float  bool
}

func (g *goSide) scalars(typ types.Type, offset int64, field string) (all []scalar) {
	switch typ := typ.Underlying().(type) {
	case *types.Array:
		for i := range typ.Len() {
			all = append(all, g.scalars(typ.Elem(), offset+i*g.config.Sizes.Sizeof(typ.Elem()), field)...)
		}
	case *types.Struct:
		fields := slices.Collect(typ.Fields())
		for i, at := range g.config.Sizes.Offsetsof(fields) {
			if name := fields[i].Name(); name != "_" {
				all = append(all, g.scalars(fields[i].Type(), offset+at, strings.ToLower(name))...)
			}
		}
	case *types.Basic:
		all = []scalar{{offset, field, typ.Kind() == types.Float32}}
	}
	return all
}

// layout is a WGSL type in memory, by the rules of the specification's section "Memory Layout".
type layout struct {
	size, align int64
	scalars     []scalar
}

func roundUp(value, step int64) int64 { return (value + step - 1) / step * step }

func (l *layout) add(member layout, field string, size int64) {
	offset := roundUp(l.size, member.align)
	for _, s := range member.scalars {
		if s.field == "" {
			s.field = field
		}
		s.offset += offset
		l.scalars = append(l.scalars, s)
	}
	l.size = offset + size
	l.align = max(l.align, member.align)
}

var (
	structPattern = regexp.MustCompile(`(?ms)^struct (\w+) \{(?: // Go ([^\n]*))?\n(.*?)^\}`)
	memberPattern = regexp.MustCompile(`(?m)^\s*(?:@size\((\d+)\) )?(\w+): (.*),$`)
	typePattern   = regexp.MustCompile(`^(?:vec(\d)([fiu])|mat(\d)x(\d)f|array<(.*?)(?:, (\w+))?>)$`)
)

// layoutOf lays out a type. A runtime-sized array counts as empty.
func layoutOf(t *testing.T, typ string, structs map[string]string) (l layout) {
	number := func(text string) int64 {
		for _, value := range captures(`const `+text+` = (\d+);`, sources(t, "common/frame")["common/frame"]) {
			text = value
		}
		value, _ := strconv.ParseInt(text, 10, 64)
		return value
	}
	repeat := func(element string, count int64) {
		member := layoutOf(t, element, structs)
		l.align = member.align
		for range count {
			l.add(member, "", member.size)
		}
	}
	switch m := typePattern.FindStringSubmatch(typ); {
	case slices.Contains([]string{"f32", "i32", "u32", "atomic<u32>"}, typ):
		return layout{4, 4, []scalar{{float: typ == "f32"}}}
	case structs[typ] != "":
		for line := range strings.Lines(comments.ReplaceAllString(structs[typ], "")) {
			if m := memberPattern.FindStringSubmatch(line); m != nil {
				member := layoutOf(t, m[3], structs)
				l.add(member, strings.ToLower(m[2]), max(member.size, number(m[1])))
			} else if strings.TrimSpace(line) != "" {
				t.Fatalf("cannot read the member %q", line)
			}
		}
	case m == nil:
		t.Fatalf("cannot lay out %s", typ)
	case m[1] != "":
		repeat(m[2]+"32", number(m[1]))
		l.align = roundUp(l.size, 8)
		return l
	case m[3] != "":
		repeat("vec"+m[4]+"f", number(m[3]))
	default:
		repeat(m[5], number(m[6]))
	}
	l.size = roundUp(l.size, l.align)
	return l
}

func TestSharedStructsHaveTheSameLayoutInGo(t *testing.T) {
	g := newGoSide(t)
	bodies, annotations := map[string]string{}, map[string]string{}
	var inBuffers []string
	for _, text := range sources(t, "*/*") {
		for _, m := range structPattern.FindAllStringSubmatch(text, -1) {
			if m[2] != "" && annotations[m[1]] != "" {
				t.Errorf("two shared structs are named %s", m[1])
			}
			if m[2] != "" {
				annotations[m[1]], bodies[m[1]] = m[2], m[3]
			}
		}
		inBuffers = append(inBuffers, captures(`var<(?:uniform|storage).*: (?:array<)?([A-Z]\w*)`, text)...)
	}
	if len(inBuffers) == 0 {
		t.Fatal("no buffer holds a struct")
	}
	for _, name := range inBuffers {
		if annotations[name] == "" {
			t.Errorf("%s is in a buffer, but names no Go type", name)
		}
	}

	for name, annotation := range annotations {
		// With "from FIELD", the struct is the end of the Go type.
		annotation, firstField, isTail := strings.Cut(annotation, " from ")
		typ := g.eval(t, annotation).Type
		inGo := g.scalars(typ, 0, "")
		var start int64
		if isTail {
			inGo = inGo[slices.IndexFunc(inGo, func(s scalar) bool { return strings.EqualFold(s.field, firstField) }):]
			start = inGo[0].offset
		}
		inWGSL := layoutOf(t, name, bodies)
		if size := g.config.Sizes.Sizeof(typ) - start; size != inWGSL.size {
			t.Errorf("%s has %d bytes, and %d in Go", name, inWGSL.size, size)
		}
		matched := map[string]bool{}
		for _, s := range inWGSL.scalars {
			s.offset += start
			matched[s.field] = true
			if !slices.Contains(inGo, s) {
				t.Errorf("%s has %+v, which Go lacks", name, s)
				break
			}
		}
		if i := slices.IndexFunc(inGo, func(s scalar) bool { return !matched[s.field] }); i >= 0 {
			t.Errorf("%s lacks Go's %+v", name, inGo[i])
		}
	}
}

func TestSharedConstantsHaveTheSameValueInGo(t *testing.T) {
	g := newGoSide(t)
	pattern := regexp.MustCompile(`^const (\w+) = ([\d.e]+)u?; // Go (.*)\n`)
	checked := 0
	for file, text := range sources(t, "*/*") {
		for line := range strings.Lines(text) {
			m := pattern.FindStringSubmatch(line)
			if m == nil {
				if strings.Contains(line, "// Go ") && !strings.HasPrefix(line, "struct ") {
					t.Errorf("%s: cannot read %q", file, line)
				}
				continue
			}
			inWGSL, _ := strconv.ParseFloat(m[2], 64)
			inGo, _ := constant.Float64Val(g.eval(t, m[3]).Value)
			if math.Abs(inWGSL-inGo) > 1e-9*inGo {
				t.Errorf("%s: %s is %g, and %g in Go", file, m[1], inWGSL, inGo)
			}
			checked++
		}
	}
	if checked == 0 {
		t.Fatal("no constant is shared")
	}
}
