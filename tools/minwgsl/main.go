// Command minwgsl copies the shaders into a folder without their comments and indentation. It prints an overlay with
// which `go build` embeds those copies, so that visitors do not download what only a reader needs.
package main

import (
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	copies := map[string]string{}
	paths, err := filepath.Glob("wgsl/*/*.wgsl")
	for _, path := range paths {
		copies[path] = filepath.Join(os.Args[1], path)
		err = errors.Join(err, copyMinified(path, copies[path]))
	}
	err = errors.Join(err, json.NewEncoder(os.Stdout).Encode(map[string]any{"Replace": copies}))
	if err != nil {
		log.Fatal(err)
	}
}

func copyMinified(from, to string) error {
	source, err := os.ReadFile(from)
	var minified strings.Builder
	for line := range strings.Lines(string(source)) {
		if !strings.HasPrefix(line, "// import ") {
			line, _, _ = strings.Cut(line, "//")
		}
		if line = strings.TrimSpace(line); line != "" {
			minified.WriteString(line + "\n")
		}
	}
	return errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, []byte(minified.String()), 0o644))
}
