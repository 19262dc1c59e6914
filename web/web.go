// Package web holds the built page and viewer.
package web

import (
	"embed"
	"errors"
	"io/fs"
	"strconv"
	"strings"
)

//go:embed all:dist
var files embed.FS

// Files returns what `make build` left in dist.
func Files() fs.FS {
	dist, _ := fs.Sub(files, "dist") // fails only for a malformed name
	return dist
}

// Page opens the app, and Widget opens it in another site's frame.
const (
	Page   = "index.html"
	Widget = "embed/index.html"
)

// Check returns an error with build instructions if the binary was built without the viewer.
func Check(app fs.FS) error {
	if _, err := fs.Stat(app, "viewer.wasm"); err != nil {
		return errors.New("this binary was built without the viewer: " +
			"in a clone, run `make build` or `make install`, not `go build` or `go install`")
	}
	return nil
}

// Read returns each of the app's files, with a version added to the URLs by which the page loads the others.
func Read(app fs.FS, version string) (map[string][]byte, error) {
	files := map[string][]byte{}
	names, err := fs.Glob(app, "*.br")
	for _, name := range names {
		name = strings.TrimSuffix(name, ".br")
		files[name], err = fs.ReadFile(app, name)
		if err != nil {
			return nil, err
		}
	}
	viewerBytes := strconv.Itoa(len(files["viewer.wasm"]))
	page := strings.NewReplacer("?v=VERSION", "?v="+version, "VIEWER_BYTES", viewerBytes).Replace(string(files[Page]))
	// A widget loads the viewer only once it is in view.
	widget := strings.NewReplacer(`rel="preload"`, `rel="none"`, "<body ", "<body data-embed ").Replace(page)
	files[Page] = []byte(page)
	files[Widget] = []byte(widget)
	return files, err
}

// InFolder returns the widget's page for a host that serves it at embed/, and not at embed.
func InFolder(widget []byte) []byte {
	return []byte(strings.Replace(string(widget), "<head>", `<head><base href="../" />`, 1))
}
