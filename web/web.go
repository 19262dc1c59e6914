// Package web holds the built page and viewer.
package web

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var files embed.FS

// Files returns what `make build` left in dist.
func Files() fs.FS {
	dist, _ := fs.Sub(files, "dist") // fails only for a malformed name
	return dist
}
