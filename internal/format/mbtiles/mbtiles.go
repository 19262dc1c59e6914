// Package mbtiles reads version 1.3 of MBTiles: an SQLite database of tiles, whose rows count from the south.
package mbtiles

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"gnomon/globe"
	"gnomon/internal/format"
	"gnomon/internal/tiling/pyramid"
)

// readOnly waits out the locks that connections take as they open and close a file that has a write-ahead log.
const readOnly = "mode=ro&_pragma=busy_timeout(5000)"

// archive is a pyramid.Reader.
type archive struct {
	db       *sql.DB
	watch    *format.Watch
	scheme   pyramid.Scheme
	isVector bool
}

// Open is a format.Opener.
func Open(ctx context.Context, r *format.Request) (*format.Layer, error) {
	const applicationIDAt = 68
	isGeoPackage := bytes.HasPrefix(r.Start[min(applicationIDAt, len(r.Start)):], []byte("GP"))
	if !bytes.HasPrefix(r.Start, []byte("SQLite format 3")) || isGeoPackage {
		return nil, format.ErrOtherFormat
	}
	path, err := filepath.Abs(r.Location)
	if err != nil {
		return nil, err
	}
	watch, err := format.WatchFiles(path, path+"-wal")
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: readOnly}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(4)
	db.SetMaxIdleConns(0) // an idle connection would keep the file that it opened, and the pages that it has read
	a := &archive{db: db, watch: watch, scheme: cmp.Or(r.Scheme, pyramid.TMS)}
	p, err := a.describe(ctx, r)
	if err != nil || ctx.Err() != nil {
		_ = db.Close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return &format.Layer{Tiles: p}, nil
}

// describe finds the archive's zooms, metadata and area.
func (a *archive) describe(ctx context.Context, r *format.Request) (*pyramid.Pyramid, error) {
	const (
		zoomsQuery  = "SELECT (SELECT min(zoom_level) FROM tiles), (SELECT max(zoom_level) FROM tiles)"
		sampleQuery = "SELECT substr(tile_data, 1, ?) FROM tiles WHERE length(tile_data) > 0 LIMIT 1"
	)
	p := &pyramid.Pyramid{Reader: a, Edition: a.watch.Fingerprint, Stamp: a.watch.Stamp}
	if err := a.db.QueryRowContext(ctx, zoomsQuery).Scan(&p.FirstZoom, &p.LastZoom); err != nil {
		if strings.Contains(err.Error(), "no such table") {
			return nil, format.ErrOtherFormat
		}
		return nil, fmt.Errorf("it is an MBTiles file that is empty or damaged: %w", err)
	}
	p.LastZoom = min(p.LastZoom, pyramid.DeepestZoom)
	if !hasWholePages(r.Start, r.Info.Size()) {
		return nil, errors.New("it is an MBTiles file that is cut short")
	}
	var sample []byte
	// A file with no tile to sample is refused later, for having no tiles.
	_ = a.db.QueryRowContext(ctx, sampleQuery, pyramid.MaxTileBytes).Scan(&sample)
	a.isVector = pyramid.IsStoredVector(sample)

	fields := pyramid.Fields{}
	var name, value sql.NullString
	// A file with no metadata still has its tiles.
	_ = a.eachRow(ctx, "SELECT name, value FROM metadata", func() { fields[name.String] = value.String }, &name, &value)
	metadata := fields.Metadata()
	metadata.FirstZoom, metadata.LastZoom = nil, nil
	p.Apply(metadata)
	if metadata.Area != nil && (!p.IsGlobal() || p.FirstZoom <= 2) {
		return p, nil
	}

	var deepest []globe.Address
	tile := globe.Address{Z: p.LastZoom}
	err := a.eachRow(ctx, fmt.Sprint("SELECT tile_column, tile_row FROM tiles WHERE zoom_level = ", tile.Z), func() {
		if tile.Valid() {
			deepest = append(deepest, a.scheme.Convert(tile))
		}
	}, &tile.X, &tile.Y)
	if err != nil || deepest == nil {
		return nil, errors.Join(errors.New("its deepest tiles cannot be listed"), err)
	}
	p.SetDeepest(deepest)
	return p, nil
}

// hasWholePages detects a file that is truncated within its last page, which SQLite would fill with zeros.
func hasWholePages(start []byte, sizeBytes int64) bool {
	const pageSizeAt, minPageBytes = 16, 512
	if len(start) < minPageBytes {
		return false
	}
	pageBytes := int64(binary.BigEndian.Uint16(start[pageSizeAt:]))
	if pageBytes < minPageBytes {
		pageBytes = 1 << 16 // it is written as 1
	}
	return sizeBytes%pageBytes == 0
}

func (a *archive) ReadTile(ctx context.Context, tile globe.Address) ([]byte, error) {
	const query = "SELECT substr(tile_data, 1, ?) FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?"
	tile = a.scheme.Convert(tile)
	return a.watch.Guard(func() (data []byte, err error) {
		err = a.db.QueryRowContext(ctx, query, pyramid.MaxTileBytes+1, tile.Z, tile.X, tile.Y).Scan(&data)
		switch {
		case errors.Is(err, sql.ErrNoRows):
			return nil, nil
		case len(data) > pyramid.MaxTileBytes:
			return nil, pyramid.ErrTooLarge
		case err == nil && len(data) == 0 && !a.isVector:
			return nil, pyramid.ErrEmptyTile
		}
		return data, err
	})
}

// eachRow scans each row of a query into some columns, and then calls visit.
func (a *archive) eachRow(ctx context.Context, query string, visit func(), columns ...any) error {
	rows, err := a.db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}
