// Package pyramid is a Web Mercator tile pyramid, whatever holds it: its extent, its metadata, and the encodings of
// its tiles. The containers, such as PMTiles and z/x/y folders, are under internal/format.
package pyramid

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"gnomon/globe"
	"gnomon/internal/tiling/upstream"
)

const (
	// MaxTileBytes bounds a tile, compressed and uncompressed.
	MaxTileBytes = upstream.MaxBytes
	// MaxTileAge is how long a downloaded tile is used before it is fetched again.
	MaxTileAge = 30 * 24 * time.Hour
	// DeepestZoom leaves room for a tile of 512 pixels to be split into four of the next zoom.
	DeepestZoom = globe.MaxZoom - 2
	// AssumedLastZoom is the limit for a URL template that declares none.
	AssumedLastZoom = 20
)

var (
	// ErrTooLarge is for a tile over MaxTileBytes.
	ErrTooLarge = fmt.Errorf("a tile is larger than %d MB", MaxTileBytes>>20)
	// ErrEmptyTile is for heights and images. An empty vector tile is valid: it has no features.
	ErrEmptyTile = errors.New("the tile is empty: restore it, or delete it if there is nothing there")
)

// Reader is a container of tiles. It must be safe for concurrent use.
type Reader interface {
	// ReadTile returns a tile, which may be gzipped. Rows count from the north. It returns nil only where the
	// source has no tile: one that is lost or cannot be fetched is an error.
	ReadTile(context.Context, globe.Address) ([]byte, error)
}

// Pyramid is a Reader and what is known of its tiles.
type Pyramid struct {
	Reader Reader
	// Name is safe to show: it holds no API key.
	Name string
	// Every zoom from FirstZoom to LastZoom has tiles.
	globe.Extent
	// Deepest lists the tiles of the last zoom. It is nil if the pyramid declares its area.
	Deepest []globe.Address
	// Focus is where to look first, if the middle of the area has no tiles.
	Focus *globe.Area
	// Padded says that the area is known only roughly, so that it includes padding.
	Padded bool
	// Remote says that each read may be a download.
	Remote bool
	// Trusts404 takes a 404 for a missing tile, and spares the host the request that checks whether all have moved.
	Trusts404 bool
	// OnDemand is set if the Reader makes each tile when it is asked for, from data of another form.
	OnDemand *OnDemand
	// Ceilings has those of the tiles of heights for which they are stored, by the keys of their addresses.
	Ceilings map[uint64]*Ceilings
	// Encoding is that of heights, if it is declared.
	Encoding Encoding
	// Credit is plain text.
	Credit string
	// Edition changes when the tiles do, as far as that can be known.
	Edition string
	// Stamp changes whenever a file that the tiles are read from is written. It is empty if that cannot be known.
	Stamp string
}

// Read returns a tile, decompressed, or nil if there is none.
func (p *Pyramid) Read(ctx context.Context, tile globe.Address) ([]byte, error) {
	if !tile.Valid() || tile.Z > p.LastZoom || !p.Overlaps(tile.Area()) {
		return nil, nil
	}
	data, err := p.Reader.ReadTile(ctx, tile)
	if err != nil || len(data) == 0 {
		return nil, err
	}
	return Gunzip(data)
}

// Gunzip returns data that is not gzipped as it is.
func Gunzip(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return data, nil
	}
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return ReadBounded(reader)
}

// ReadBounded reads up to MaxTileBytes. It returns nil for no bytes.
func ReadBounded(reader io.Reader) ([]byte, error) {
	var buffer bytes.Buffer
	if file, isFile := reader.(fs.File); isFile {
		if info, err := file.Stat(); err == nil {
			buffer.Grow(int(min(info.Size(), MaxTileBytes)) + bytes.MinRead)
		}
	}
	_, err := buffer.ReadFrom(io.LimitReader(reader, MaxTileBytes+1))
	data := buffer.Bytes()
	if len(data) > MaxTileBytes {
		return nil, ErrTooLarge
	}
	if len(data) == 0 {
		return nil, err
	}
	return data, err
}

// Digest hashes some bytes and the printed form of some values, for an Edition.
func Digest(data []byte, values ...any) string {
	hash := sha256.New()
	hash.Write(data)
	_, _ = fmt.Fprintln(hash, values...) // a hash takes every write
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

// Children returns the four children of each tile.
func Children(tiles ...globe.Address) []globe.Address {
	children := make([]globe.Address, 4*len(tiles))
	for i := range children {
		children[i] = tiles[i/4].Child(i % 4)
	}
	return children
}
