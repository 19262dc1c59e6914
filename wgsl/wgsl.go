// Package wgsl holds the shaders, one file to a pass, a filter or a shared subject.
package wgsl

import (
	"embed"
	"strings"
)

//go:embed *.wgsl
var files embed.FS

// Join returns one module made of the named files and frame.wgsl, which all of them use.
func Join(names ...string) string {
	var module strings.Builder
	for _, name := range append([]string{"frame"}, names...) {
		source, err := files.ReadFile(name + ".wgsl")
		if err != nil {
			panic(err)
		}
		module.Write(source)
	}
	return module.String()
}
