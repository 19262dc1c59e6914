// Package xyz reads tiles that each have a file or a URL of their own: a z/x/y folder, or a template with {z}, {x}
// and {y}.
package xyz

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"

	"gnomon/internal/format"
	"gnomon/internal/tiling/pyramid"
)

var errNoTiles = errors.New("it holds no z/x/y tiles of PNG, JPEG, WebP or MVT")

// Open is a format.Opener.
func Open(ctx context.Context, r *format.Request) (*format.Layer, error) {
	var p *pyramid.Pyramid
	err := format.ErrOtherFormat
	switch {
	case r.IsURL():
		if strings.Contains(r.Location, "{") {
			fixed := func(context.Context) (string, error) { return r.Location, nil }
			p, err = OpenURL(ctx, fixed, r.Scheme, r.Cache.Web)
		}
	case r.Info == nil:
		p, err = OpenPath(r.Location, r.Scheme)
	case r.Info.IsDir():
		p, err = OpenFS(os.DirFS(r.Location), r.Scheme)
		if errors.Is(err, errNoTiles) { // it may hold rasters or vector files
			err = format.ErrOtherFormat
		}
	}
	return &format.Layer{Tiles: p}, err
}

// OpenPath opens a template on disk. It takes tiles/{z}/{x}/{y}.png for the folder tiles.
func OpenPath(template string, scheme pyramid.Scheme) (*pyramid.Pyramid, error) {
	folder, rest, _ := strings.Cut(template, "{z}")
	if strings.Contains(rest, "{-y}") {
		scheme = pyramid.TMS
	}
	return OpenFS(os.DirFS(cmp.Or(folder, ".")), scheme)
}

// OpenFS opens a z/x/y folder, with its metadata.json if it has one. An empty scheme leaves that to the folder.
func OpenFS(files fs.FS, scheme pyramid.Scheme) (*pyramid.Pyramid, error) {
	return openFolder(files, scheme, 32<<20)
}

// OpenKnown is OpenFS for a folder whose edition is stated in its metadata, or does not matter. It reads far less.
func OpenKnown(files fs.FS) (*pyramid.Pyramid, error) { return openFolder(files, "", 0) }

func openFolder(files fs.FS, scheme pyramid.Scheme, hashedBytes int64) (*pyramid.Pyramid, error) {
	f, err := listFolder(files, hashedBytes)
	if err != nil {
		return nil, err
	}
	text, _ := fs.ReadFile(files, "metadata.json")
	fields, err := pyramid.ParseFields(text)
	if text != nil && err != nil {
		return nil, errors.New("its metadata.json is not a JSON object")
	}
	metadata := fields.Metadata()
	// gdal2tiles leaves this file beside rows that count from the south.
	if _, err := fs.Stat(files, "tilemapresource.xml"); err == nil {
		metadata.Scheme = pyramid.TMS
	}
	f.scheme = cmp.Or(scheme, metadata.Scheme)
	for i, tile := range f.deepest {
		f.deepest[i] = f.scheme.Convert(tile)
	}

	conversion, _ := fields["edition"].(string) // a converted raster has that of its input
	p := &pyramid.Pyramid{Reader: f, Edition: cmp.Or(conversion, pyramid.Digest(text, f.edition))}
	p.Stamp = pyramid.Digest(text, f.scheme, f.listing.Sum(nil))
	p.SetDeepest(f.deepest)
	// The listing is more reliable than the metadata.
	metadata.FirstZoom = &f.firstZoom
	metadata.LastZoom = nil
	if metadata.Area != nil && metadata.Area.IsGlobal() && !f.global {
		metadata.Area = nil
	}
	p.Apply(metadata)
	return p, nil
}
