package source

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"gnomon/internal/format/gdal"
	"gnomon/internal/tiling/cache"
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/upstream"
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
	o.web = upstream.New(filepath.Join(o.Cache, "downloads"), max(0, cmp.Or(o.CacheMB, DefaultCacheMB))<<20)
	o.converter = &gdal.Converter{Folder: filepath.Join(o.Cache, "converted"), Progress: os.Stderr}
	return nil
}

// openTiles opens a pyramid. It returns ErrNotTiles for any other kind of source.
func (o *opener) openTiles(source pyramid.Source) (*pyramid.Pyramid, error) {
	// Whether a file names tiles on the web is not known until it is read.
	cacheErr := o.useCache()
	p, err := pyramid.Open(o.ctx, source, o.web)
	if errors.Is(err, pyramid.ErrNoClient) {
		return nil, cacheErr
	}
	if err == nil {
		o.note(p.Edition, p.Credit)
	}
	return p, err
}
