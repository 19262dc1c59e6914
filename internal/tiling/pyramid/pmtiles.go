package pyramid

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"sort"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"gnomon/globe"
	"gnomon/internal/tiling/memo"
)

// pmtilesStartBytes always hold the header and the root directory.
const pmtilesStartBytes = 16384

// pmtilesHeader is that of version 3.
type pmtilesHeader struct {
	Magic                            [7]byte
	Version                          uint8
	Root, Metadata, Leaves, Tiles    span
	_                                [3]uint64
	_                                uint8
	OwnPacking, TilePacking, Kind    uint8
	FirstZoom, LastZoom              uint8
	WestE7, SouthE7, EastE7, NorthE7 int32
}

type span struct {
	Offset, Length uint64
}

// entry is a run of equal tiles, or with a run of 0 a leaf directory.
type entry struct {
	id, run uint64
	span
}

// rangeReader returns exactly the bytes of a span, unpacked by the function given.
type rangeReader func(ctx context.Context, at span, unpack func([]byte) ([]byte, error)) ([]byte, error)

var errDamagedArchive = errors.New("the PMTiles archive is damaged or cut short")

func openPMTilesFile(ctx context.Context, path string) (*Pyramid, error) {
	archive, err := watchFiles(path)
	if err != nil {
		return nil, err
	}
	read := func(_ context.Context, at span, unpack func([]byte) ([]byte, error)) ([]byte, error) {
		data, err := archive.guard(func() ([]byte, error) { return readSpan(path, at) })
		if err != nil {
			return nil, err
		}
		return unpack(data)
	}
	size := uint64(archive.opened[0].sizeBytes)
	start, err := read(ctx, span{0, min(size, pmtilesStartBytes)}, asItIs)
	if err != nil {
		return nil, err
	}
	p, err := openPMTiles(ctx, start, size, read)
	if err == nil {
		p.Edition = archive.fingerprint
	}
	return p, err
}

func asItIs(data []byte) ([]byte, error) { return data, nil }

// readSpan opens the file each time, so that it reads the one that has the name now.
func readSpan(path string, at span) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data := make([]byte, at.Length)
	_, err = file.ReadAt(data, int64(at.Offset))
	if errors.Is(err, io.EOF) {
		err = errDamagedArchive
	}
	return data, err
}

func openPMTiles(ctx context.Context, start []byte, size uint64, readRange rangeReader) (*Pyramid, error) {
	var h pmtilesHeader
	if _, err := binary.Decode(start, binary.LittleEndian, &h); err != nil {
		return nil, errDamagedArchive
	}
	if h.Version != 3 {
		return nil, errors.New("it is not version 3 of PMTiles: convert it with `pmtiles convert`")
	}
	if h.Tiles.Offset > size || h.Tiles.Length > size-h.Tiles.Offset {
		return nil, errDamagedArchive
	}
	read := func(ctx context.Context, at span, packing uint8) ([]byte, error) {
		if at.Length > MaxTileBytes {
			return nil, errTooLarge
		}
		if at.Length == 0 || at.Offset > math.MaxInt64-MaxTileBytes {
			return nil, errDamagedArchive
		}
		if end := at.Offset + at.Length; end <= uint64(len(start)) {
			return unpacked(start[at.Offset:end], packing)
		}
		return readRange(ctx, at, func(data []byte) ([]byte, error) { return unpacked(data, packing) })
	}
	directory := memo.New(16<<20, func(entries []entry) int { return 32 * len(entries) }, func(ctx context.Context, at span) ([]entry, error) {
		data, err := read(ctx, at, h.OwnPacking)
		if err != nil {
			return nil, err
		}
		return parseDirectory(data)
	})
	if _, err := directory(ctx, h.Root); err != nil {
		return nil, err
	}

	p := &Pyramid{Extent: globe.Extent{Area: globe.Everywhere, FirstZoom: int(h.FirstZoom), LastZoom: min(int(h.LastZoom), DeepestZoom)}}
	p.read = func(ctx context.Context, tile globe.Address) ([]byte, error) {
		found, err := findTile(ctx, directory, &h, tileID(tile))
		if err != nil || found == nil {
			return nil, err
		}
		return read(ctx, *found, h.TilePacking)
	}
	var fields map[string]any
	if h.Metadata.Length > 0 {
		metadata, err := read(ctx, h.Metadata, h.OwnPacking)
		if err != nil {
			return nil, err
		}
		_ = json.Unmarshal(metadata, &fields) // the tiles are good without it
	}
	own := declare(fields)
	own.area, own.firstZoom, own.lastZoom = nil, nil, nil
	if h.WestE7 != h.EastE7 && h.SouthE7 < h.NorthE7 {
		own.area = new(globe.AreaOf(float64(h.WestE7)/1e7, float64(h.SouthE7)/1e7, float64(h.EastE7)/1e7, float64(h.NorthE7)/1e7))
	}
	p.adopt(own)
	return p, nil
}

func findTile(ctx context.Context, directory func(context.Context, span) ([]entry, error), h *pmtilesHeader, id uint64) (*span, error) {
	const maxLevels = 4
	at := h.Root
	for range maxLevels {
		entries, err := directory(ctx, at)
		after := sort.Search(len(entries), func(i int) bool { return entries[i].id > id })
		if err != nil || after == 0 {
			return nil, err
		}
		switch e := entries[after-1]; {
		case e.run == 0:
			at = span{h.Leaves.Offset + e.Offset, e.Length}
		case id-e.id < e.run:
			return &span{h.Tiles.Offset + e.Offset, e.Length}, nil
		default:
			return nil, nil
		}
	}
	return nil, errDamagedArchive
}

// parseDirectory reads a count, and then a column of varints for each field.
func parseDirectory(data []byte) ([]entry, error) {
	short := false
	next := func() uint64 {
		value, length := binary.Uvarint(data)
		data, short = data[max(length, 0):], short || length <= 0
		return value
	}
	count := next()
	if count > uint64(len(data))/4 {
		return nil, errDamagedArchive
	}
	entries, id := make([]entry, count), uint64(0)
	for i := range entries {
		id += next()
		entries[i].id = id
	}
	for i := range entries {
		entries[i].run = next()
	}
	for i := range entries {
		entries[i].Length = next()
	}
	for i := range entries {
		if offset := next(); offset == 0 && i > 0 {
			entries[i].Offset = entries[i-1].Offset + entries[i-1].Length
		} else {
			entries[i].Offset = offset - 1
		}
	}
	if short {
		return nil, errDamagedArchive
	}
	return entries, nil
}

// tileID counts the tiles of the zooms above, and then along this one's Hilbert curve.
func tileID(tile globe.Address) uint64 {
	id, x, y := (uint64(1)<<(2*tile.Z)-1)/3, tile.X, tile.Y
	for half := 1 << tile.Z / 2; half > 0; half /= 2 {
		east, south := x/half, y/half
		id += uint64(half) * uint64(half) * uint64(3*east^south)
		switch x, y = x%half, y%half; {
		case south == 1:
		case east == 1:
			x, y = half-1-y, half-1-x
		default:
			x, y = y, x
		}
	}
	return id
}

func unpacked(data []byte, packing uint8) ([]byte, error) {
	const gzipped, brotlied, zstandard = 2, 3, 4
	var reader io.Reader = bytes.NewReader(data)
	var err error
	switch packing {
	case gzipped:
		reader, err = gzip.NewReader(reader)
	case brotlied:
		reader = brotli.NewReader(reader)
	case zstandard:
		reader, err = zstd.NewReader(reader, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxTileBytes))
	default:
		return data, nil
	}
	if err == nil {
		data, err = readBounded(reader)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamagedArchive, err)
	}
	return data, nil
}
