// Package pyramid reads tiles by their address from folders, archives and the web. It does not look inside them.
package pyramid

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"gnomon/globe"
	"gnomon/internal/tiling/upstream"
)

const (
	// MaxTileBytes bounds a tile, packed and unpacked.
	MaxTileBytes = upstream.MaxBytes
	// DeepestZoom leaves room for a tile of 512 pixels to be four of the next zoom.
	DeepestZoom = globe.MaxZoom - 2
)

// ErrNotTiles says that a file is no kind of pyramid. It may be something else.
var ErrNotTiles = errors.New("it is not a pyramid of tiles")

// ErrNoClient says that a source is on the web, and Open was given nothing to fetch it with.
var ErrNoClient = errors.New("its tiles are on the web")

// Pyramid is tiles with rows from the north.
type Pyramid struct {
	// Name may be shown: it holds no key.
	Name string
	// Every zoom from FirstZoom to LastZoom has tiles.
	globe.Extent
	// Deepest lists the tiles of the last zoom, unless the pyramid declares its area.
	Deepest []globe.Address
	// Padded says that the area is known only roughly, so that it takes in padding.
	Padded bool
	// Encoding is that of heights, if it is declared.
	Encoding Encoding
	// Credit is plain text.
	Credit string
	// Edition changes when the tiles do, as far as that can be known.
	Edition string
	// Believes404 spares a host the request that tells a missing tile from a pyramid that has moved.
	Believes404 bool

	read   func(context.Context, globe.Address) ([]byte, error)
	remote bool
	sight  *globe.Area
}

// Read returns a tile, unzipped. It returns nil only where the source has none: a tile that is
// lost or cannot be had is an error. It is safe for concurrent use.
func (p *Pyramid) Read(ctx context.Context, tile globe.Address) ([]byte, error) {
	if !tile.Valid() || tile.Z > p.LastZoom || !p.Overlaps(tile.Area()) {
		return nil, nil
	}
	data, err := p.read(ctx, tile)
	if err != nil || len(data) == 0 {
		return nil, err
	}
	return unzipped(data)
}

func unzipped(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return data, nil
	}
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return readBounded(reader)
}

var (
	errTooLarge = fmt.Errorf("a tile is larger than %d MB", MaxTileBytes>>20)
	// errEmptyTile is for heights and pictures. An empty vector tile is one with no features.
	errEmptyTile = errors.New("the tile is empty: restore it, or delete it if there is nothing there")
)

func readBounded(reader io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(reader, MaxTileBytes+1))
	if len(data) > MaxTileBytes {
		return nil, errTooLarge
	}
	if len(data) == 0 {
		return nil, err
	}
	return data, err
}

// Open recognises a source by what it holds, or else returns ErrNotTiles.
func Open(ctx context.Context, source Source, web *upstream.Client) (p *Pyramid, err error) {
	switch {
	case source.IsURL():
		p, err = openURL(ctx, source, web)
	case strings.Contains(source.Location, "{z}"):
		p, err = openTemplateOnDisk(source)
	default:
		p, err = openPath(ctx, source, web)
	}
	if err != nil {
		return nil, err
	}
	p.Name = source.Name()
	return p, p.settle(ctx, source)
}

func openPath(ctx context.Context, source Source, web *upstream.Client) (*Pyramid, error) {
	file, err := os.Open(source.Location)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil || info.IsDir() {
		_ = file.Close()
		p, err := openFolder(os.DirFS(source.Location), source)
		if errors.Is(err, errEmptyFolder) { // it may hold something else
			return nil, fmt.Errorf("%w: %w", ErrNotTiles, err)
		}
		return p, err
	}
	defer func() { _ = file.Close() }()
	start := make([]byte, 1<<16)
	length, _ := file.ReadAt(start, 0)
	start = start[:length]
	switch {
	case bytes.HasPrefix(start, []byte("PMTiles")):
		return openPMTilesFile(ctx, source.Location)
	case bytes.HasPrefix(start, []byte("SQLite format 3")) && !bytes.HasPrefix(start[min(68, length):], []byte("GP")): // not a GeoPackage
		return openMBTiles(source, start)
	case info.Size() < maxTileJSONBytes && strings.HasSuffix(strings.ToLower(source.Location), ".json"):
		return openTileJSONFile(ctx, source, web)
	}
	return nil, ErrNotTiles
}

func digest(parts ...any) string {
	hash := sha256.New()
	for _, part := range parts {
		if data, isBytes := part.([]byte); isBytes {
			hash.Write(data)
		} else {
			_, _ = fmt.Fprintln(hash, part) // a hash takes every write
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

func flipped(tile globe.Address) globe.Address {
	tile.Y = 1<<tile.Z - 1 - tile.Y
	return tile
}
