package site

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"gnomon/internal/cache"
	"gnomon/internal/gdal"
	"gnomon/internal/pyramid"
	"gnomon/internal/upstream"
)

// useCache is called only when there is something to keep, so nothing else needs a home folder.
func (o *opener) useCache() error {
	if o.web != nil {
		return nil
	}
	if o.Cache == "" {
		folder, err := os.UserCacheDir()
		if err != nil {
			return &cache.Error{Cause: err}
		}
		o.Cache = filepath.Join(folder, "gnomon")
	}
	if err := cache.Check(o.Cache); err != nil {
		return err
	}
	o.web = upstream.New(filepath.Join(o.Cache, "downloads"), o.CacheMB<<20)
	o.converter = &gdal.Converter{Folder: filepath.Join(o.Cache, "converted"), Progress: os.Stderr}
	return nil
}

// openTiles opens a pyramid. If the source is another kind of file, convert may make one of it.
func (o *opener) openTiles(source pyramid.Source, convert func(*gdal.Converter, context.Context, gdal.File) (string, error)) (*pyramid.Pyramid, error) {
	// Whether a file names tiles on the web is not known until it is read.
	cacheErr := o.useCache()
	p, err := pyramid.Open(o.ctx, source, o.web)
	if errors.Is(err, pyramid.ErrNoClient) {
		return nil, cacheErr
	}
	if errors.Is(err, pyramid.ErrNotTiles) && convert != nil {
		var folder string
		if err = cacheErr; err == nil {
			folder, err = convert(o.converter, o.ctx, gdal.File{Path: source.Location, CRS: source.CRS})
		}
		if err == nil {
			p, err = pyramid.Folder(source.Name(), os.DirFS(folder))
		}
	}
	if err == nil {
		o.note(p.Edition, p.Credit)
	}
	return p, err
}
