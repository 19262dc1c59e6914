package pyramid

import (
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
)

// readOnly waits out the locks that connections take as they open and close a file that has a write-ahead log.
const readOnly = "mode=ro&_pragma=busy_timeout(5000)"

// openMBTiles reads version 1.3 of the format, whose rows count from the south.
func openMBTiles(source Source, start []byte) (*Pyramid, error) {
	path, err := filepath.Abs(source.Location)
	if err != nil {
		return nil, err
	}
	archive, err := watchFiles(path, path+"-wal")
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: readOnly}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(4)
	db.SetMaxIdleConns(0) // a connection would keep to the file that it opened, and to the pages that it has read
	p, fields := &Pyramid{Edition: archive.fingerprint}, map[string]any{}
	if err := db.QueryRow("SELECT (SELECT min(zoom_level) FROM tiles), (SELECT max(zoom_level) FROM tiles)").Scan(&p.FirstZoom, &p.LastZoom); err != nil {
		_ = db.Close()
		if strings.Contains(err.Error(), "no such table") {
			return nil, ErrNotTiles
		}
		return nil, fmt.Errorf("it is an MBTiles file that is empty or damaged: %w", err)
	}
	if !hasWholePages(start, archive.opened[0].sizeBytes) {
		_ = db.Close()
		return nil, errors.New("it is an MBTiles file that is cut short")
	}
	var name, value sql.NullString
	// A file with no metadata still has its tiles.
	_ = eachRow(db, "SELECT name, value FROM metadata", func() { fields[name.String] = value.String }, &name, &value)
	own, stored := declare(fields), flipped
	if source.scheme == "xyz" {
		stored = func(tile globe.Address) globe.Address { return tile }
	}
	var sample []byte
	_ = db.QueryRow("SELECT substr(tile_data, 1, ?) FROM tiles WHERE length(tile_data) > 0 LIMIT 1", MaxTileBytes).
		Scan(&sample) // with none, it is refused for having no tiles
	isVector := isPackedVector(sample)
	p.read = func(_ context.Context, tile globe.Address) ([]byte, error) {
		return archive.guard(func() ([]byte, error) { return queryTile(db, stored(tile), isVector) })
	}

	p.LastZoom = min(p.LastZoom, DeepestZoom)
	own.firstZoom, own.lastZoom = nil, nil
	if own.area == nil || own.area.IsGlobal() && p.FirstZoom > 2 {
		var deepest []globe.Address
		tile := globe.Address{Z: p.LastZoom}
		err := eachRow(db, fmt.Sprint("SELECT tile_column, tile_row FROM tiles WHERE zoom_level = ", tile.Z), func() {
			if tile.Valid() {
				deepest = append(deepest, stored(tile))
			}
		}, &tile.X, &tile.Y)
		if err != nil || deepest == nil {
			return nil, errors.Join(errors.New("its deepest tiles cannot be listed"), err)
		}
		p.list(deepest)
		own.area = nil
	}
	p.adopt(own)
	return p, nil
}

// hasWholePages finds a cut within the last page, which SQLite would fill with zeros.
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

func queryTile(db *sql.DB, tile globe.Address, isVector bool) (data []byte, err error) {
	const query = "SELECT substr(tile_data, 1, ?) FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?"
	err = db.QueryRow(query, MaxTileBytes+1, tile.Z, tile.X, tile.Y).Scan(&data)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, nil
	case err != nil:
		return nil, err
	case len(data) > MaxTileBytes:
		return nil, errTooLarge
	case len(data) == 0 && !isVector:
		return nil, errEmptyTile
	}
	return data, nil
}

func eachRow(db *sql.DB, query string, use func(), columns ...any) error {
	rows, err := db.Query(query)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		use()
	}
	return rows.Err()
}
