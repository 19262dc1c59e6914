package pyramid

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"gnomon/globe"
)

// openMBTiles reads version 1.3 of the format, whose rows count from the south.
func openMBTiles(source Source, edition string) (*Pyramid, error) {
	path, err := filepath.Abs(source.Location)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(4)
	p, fields := &Pyramid{Edition: edition}, map[string]any{}
	if err := db.QueryRow("SELECT (SELECT min(zoom_level) FROM tiles), (SELECT max(zoom_level) FROM tiles)").Scan(&p.FirstZoom, &p.LastZoom); err != nil {
		_ = db.Close()
		if strings.Contains(err.Error(), "no such table") {
			return nil, ErrNotTiles
		}
		return nil, fmt.Errorf("it is an MBTiles file that is empty or damaged: %w", err)
	}
	var name, value sql.NullString
	// A file with no metadata still has its tiles.
	_ = eachRow(db, "SELECT name, value FROM metadata", func() { fields[name.String] = value.String }, &name, &value)
	own, stored := declare(fields), flipped
	if source.scheme == "xyz" {
		stored = func(tile globe.Address) globe.Address { return tile }
	}
	p.read = func(_ context.Context, tile globe.Address) (data []byte, err error) {
		tile = stored(tile)
		err = db.QueryRow("SELECT substr(tile_data, 1, ?) FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?", MostTileBytes+1, tile.Z, tile.X, tile.Y).Scan(&data)
		if errors.Is(err, sql.ErrNoRows) {
			return nil, nil
		}
		if len(data) > MostTileBytes {
			return nil, errTooLarge
		}
		return data, err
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
