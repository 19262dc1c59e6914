// Package wgsl holds the shaders, one file to a pass, a filter or a shared subject.
package wgsl

import (
	"embed"
	"strconv"
	"strings"
)

//go:embed *.wgsl
var files embed.FS

// Constants gives other values, each a bool, an int or a float64, to declarations of the form
// "const NAME: TYPE = VALUE;". They stand in for WGSL's overrides, since Safari refuses a pipeline
// that is given one which its entry point never reads.
type Constants map[string]any

// Module joins the named files and frame.wgsl, which all of them use, and writes the constants in.
func Module(names []string, constants Constants) string {
	var joined strings.Builder
	for _, name := range append([]string{"frame"}, names...) {
		source, err := files.ReadFile(name + ".wgsl")
		if err != nil {
			panic(err)
		}
		joined.Write(source)
	}
	module := joined.String()
	for name, value := range constants {
		module = withConstant(module, name, value)
	}
	return module
}

func withConstant(module, name string, value any) string {
	declaration := "\nconst " + name + ": "
	before, rest, declared := strings.Cut(module, declaration)
	if !declared {
		panic("the module has no constant " + name)
	}
	typeName, rest, _ := strings.Cut(rest, " = ")
	_, after, _ := strings.Cut(rest, ";")
	return before + declaration + typeName + " = " + Literal(value) + ";" + after
}

// Literal returns a constant's value as WGSL.
func Literal(value any) string {
	switch value := value.(type) {
	case bool:
		return strconv.FormatBool(value)
	case int:
		return strconv.Itoa(value)
	case float64:
		// With an exponent, a whole number is not read as an integer, which could overflow.
		return strconv.FormatFloat(value, 'e', -1, 32)
	}
	panic("a constant must be a bool, an int or a float64")
}
