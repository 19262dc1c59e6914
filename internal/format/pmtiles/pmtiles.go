// Package pmtiles reads version 3 of PMTiles, from a file or by HTTP range requests.
package pmtiles

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"gnomon/globe"
	"gnomon/internal/format"
	"gnomon/internal/tiling/memo"
	"gnomon/internal/tiling/pyramid"
)

const (
	magic = "PMTiles"
	// startBytes always hold the header and the root directory.
	startBytes          = 16384
	directoryCacheBytes = 16 << 20
)

var errDamaged = errors.New("the PMTiles archive is damaged or cut short")

type header struct {
	Magic                                [7]byte
	Version                              uint8
	Root, Metadata, Leaves, Tiles        span
	_                                    [25]byte
	InternalCompression, TileCompression compression
	TileType, FirstZoom, LastZoom        uint8
	WestE7, SouthE7, EastE7, NorthE7     int32
}

// span is a range of bytes.
type span struct {
	Offset, Length uint64
}

// rangeReader returns exactly the bytes of a span, decompressed.
type rangeReader func(context.Context, span, compression) ([]byte, error)

// archive is a pyramid.Reader.
type archive struct {
	header
	start     []byte
	readRange rangeReader
	directory memo.Func[span, []entry]
}

// Open is a format.Opener. It knows a file by its first bytes, and a URL by its extension.
func Open(ctx context.Context, r *format.Request) (*format.Layer, error) {
	address, err := url.Parse(r.Location)
	if r.IsURL() && err == nil && strings.EqualFold(path.Ext(address.Path), ".pmtiles") {
		return OpenURL(ctx, r)
	}
	if !bytes.HasPrefix(r.Start, []byte(magic)) {
		return nil, format.ErrOtherFormat
	}
	watch, err := format.WatchFiles(r.Location)
	if err != nil {
		return nil, err
	}
	a := &archive{start: r.Start, readRange: func(_ context.Context, at span, c compression) ([]byte, error) {
		data, err := watch.Guard(func() ([]byte, error) { return readSpan(r.Location, at) })
		if err != nil {
			return nil, err
		}
		return c.decompress(data)
	}}
	return a.open(ctx, uint64(r.Info.Size()), &pyramid.Pyramid{Edition: watch.Fingerprint, Stamp: watch.Stamp})
}

// readSpan opens the file each time, so that it reads whichever file has the name now.
func readSpan(name string, at span) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data := make([]byte, at.Length)
	_, err = file.ReadAt(data, int64(at.Offset))
	if errors.Is(err, io.EOF) {
		err = errDamaged
	}
	return data, err
}

// open reads the header, the root directory and the metadata, and completes a pyramid from them.
func (a *archive) open(ctx context.Context, sizeBytes uint64, p *pyramid.Pyramid) (*format.Layer, error) {
	if _, err := binary.Decode(a.start, binary.LittleEndian, &a.header); err != nil {
		return nil, errDamaged
	}
	if a.Version != 3 {
		return nil, errors.New("it is not version 3 of PMTiles: convert it with `pmtiles convert`")
	}
	if a.Tiles.Offset > sizeBytes || a.Tiles.Length > sizeBytes-a.Tiles.Offset {
		return nil, errDamaged
	}
	a.directory = memo.New(directoryCacheBytes, func(entries []entry) int { return 32 * len(entries) }, a.readDirectory)
	if _, err := a.directory(ctx, a.Root); err != nil {
		return nil, err
	}
	if a.Metadata.Length > 0 {
		text, err := a.read(ctx, a.Metadata, a.InternalCompression)
		if err != nil {
			return nil, err
		}
		fields, _ := pyramid.ParseFields(text) // the tiles are usable without it
		p.Apply(fields.Metadata())
	}
	// The header's extent overrides the metadata's.
	p.Area = globe.Everywhere
	if a.WestE7 != a.EastE7 && a.SouthE7 < a.NorthE7 {
		p.Area = globe.AreaOf(
			float64(a.WestE7)/1e7, float64(a.SouthE7)/1e7, float64(a.EastE7)/1e7, float64(a.NorthE7)/1e7)
	}
	p.FirstZoom = int(a.FirstZoom)
	p.LastZoom = min(int(a.LastZoom), pyramid.DeepestZoom)
	p.Reader = a
	return &format.Layer{Tiles: p}, nil
}

func (a *archive) read(ctx context.Context, at span, c compression) ([]byte, error) {
	end := at.Offset + at.Length
	switch {
	case at.Length > pyramid.MaxTileBytes:
		return nil, pyramid.ErrTooLarge
	case at.Length == 0 || at.Offset > math.MaxInt64-pyramid.MaxTileBytes:
		return nil, errDamaged
	case end <= uint64(len(a.start)):
		return c.decompress(a.start[at.Offset:end])
	}
	return a.readRange(ctx, at, c)
}

// compression is a code in the header.
type compression uint8

func (c compression) decompress(data []byte) (_ []byte, err error) {
	const gzipCode, brotliCode, zstdCode = 2, 3, 4
	var reader io.Reader = bytes.NewReader(data)
	switch c {
	case gzipCode:
		reader, err = gzip.NewReader(reader)
	case brotliCode:
		reader = brotli.NewReader(reader)
	case zstdCode:
		reader, err = zstd.NewReader(reader,
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(pyramid.MaxTileBytes))
	default:
		return data, nil
	}
	if err == nil {
		data, err = pyramid.ReadBounded(reader)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return data, nil
}
