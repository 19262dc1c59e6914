// Package web holds the built page and viewer.
package web

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"strings"
)

//go:embed all:dist
var files embed.FS

// Files returns what `make build` left in dist.
func Files() fs.FS {
	dist, _ := fs.Sub(files, "dist") // fails only for a malformed name
	return dist
}

// Page is the file that opens the app.
const Page = "index.html"

// Check says how to get the viewer if a binary was built without it.
func Check(app fs.FS) error {
	if _, err := fs.Stat(app, "viewer.wasm"); err != nil {
		return errors.New("this binary was built without the viewer: in a clone, run `make build` or `make install`, not `go build` or `go install`")
	}
	return nil
}

// Read returns each of the app's files, with a version in the addresses that the page has of the others.
func Read(app fs.FS, version string) (map[string][]byte, error) {
	files := map[string][]byte{}
	names, err := fs.Glob(app, "*.br")
	for _, name := range names {
		name = strings.TrimSuffix(name, ".br")
		if files[name], err = fs.ReadFile(app, name); err != nil {
			return nil, err
		}
	}
	files[Page] = bytes.ReplaceAll(files[Page], []byte("?v=VERSION"), []byte("?v="+version))
	return files, err
}
