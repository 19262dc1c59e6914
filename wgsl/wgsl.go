// Package wgsl holds the shaders, and links an entry file and its imports into a module.
//
// A file names what it uses on a line such as "// import common/frame shadow/filter_$filter", where $filter is a
// variant that the pipeline chooses. A struct or a constant that Go shares ends its first line with
// "// Go PACKAGE: EXPRESSION", and this package's tests compare the two sides.
package wgsl

import (
	"embed"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

//go:embed */*.wgsl
var files embed.FS

// Shader describes a module.
type Shader struct {
	// File is the path of the entry file, without its extension.
	File      string
	Variants  map[string]string
	Constants Constants
}

// Constants gives new values, each a bool, an int or a float64, to declarations of the form
// "const NAME: TYPE = VALUE;". Those that a module does not declare are ignored. They take the place of WGSL's
// overrides, since Safari refuses a pipeline that is given an override which its entry point never reads.
type Constants map[string]any

// Source returns the module's text.
func (s Shader) Source() string {
	var source strings.Builder
	s.link(s.File, &source, map[string]bool{})
	return source.String()
}

func (s Shader) link(file string, source *strings.Builder, linked map[string]bool) {
	if linked[file] {
		return
	}
	linked[file] = true
	text, err := files.ReadFile(file + ".wgsl")
	if err != nil {
		panic(err)
	}
	for line := range strings.Lines(string(text)) {
		if imports, found := strings.CutPrefix(line, "// import "); found {
			for _, path := range strings.Fields(imports) {
				s.link(os.Expand(path, func(name string) string { return s.Variants[name] }), source, linked)
			}
		}
		declaration, _, _ := strings.Cut(line, " = ")
		name, _, _ := strings.Cut(strings.TrimPrefix(declaration, "const "), ":")
		if value, given := s.Constants[name]; given {
			line = declaration + " = " + literal(value) + ";\n"
		}
		source.WriteString(line)
	}
}

// Key returns a string that differs whenever a value does.
func (c Constants) Key() (key string) {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		key += " " + literal(c[name])
	}
	return key
}

func literal(value any) string {
	switch value := value.(type) {
	case bool:
		return strconv.FormatBool(value)
	case int:
		return strconv.Itoa(value)
	}
	// With an exponent, a whole number is not read as an integer, which could overflow.
	return strconv.FormatFloat(value.(float64), 'e', -1, 32)
}
