package pmtiles

import (
	"context"
	"encoding/binary"
	"sort"

	"gnomon/globe"
)

// entry is a run of identical tiles or, with a run of 0, a leaf directory.
type entry struct {
	id, run uint64
	span
}

// ReadTile follows the directories from the root down to a tile.
func (a *archive) ReadTile(ctx context.Context, tile globe.Address) ([]byte, error) {
	const maxLevels = 4
	id := tileID(tile)
	at := a.Root
	for range maxLevels {
		entries, err := a.directory(ctx, at)
		after := sort.Search(len(entries), func(i int) bool { return entries[i].id > id })
		if err != nil || after == 0 {
			return nil, err
		}
		switch e := entries[after-1]; {
		case e.run == 0:
			at = span{a.Leaves.Offset + e.Offset, e.Length}
		case id-e.id < e.run:
			return a.read(ctx, span{a.Tiles.Offset + e.Offset, e.Length}, a.TileCompression)
		default:
			return nil, nil
		}
	}
	return nil, errDamaged
}

// readDirectory reads a count, and then a column of varints for each field.
func (a *archive) readDirectory(ctx context.Context, at span) ([]entry, error) {
	data, err := a.read(ctx, at, a.InternalCompression)
	if err != nil {
		return nil, err
	}
	next := func() uint64 {
		value, length := binary.Uvarint(data)
		if length <= 0 {
			err = errDamaged
		}
		data = data[max(length, 0):]
		return value
	}
	count := next()
	if count > uint64(len(data))/4 {
		return nil, errDamaged
	}
	entries := make([]entry, count)
	var id uint64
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
	if err != nil {
		return nil, err
	}
	return entries, nil
}

// tileID counts the tiles of all lower zooms, and then along this zoom's Hilbert curve.
func tileID(tile globe.Address) uint64 {
	id := (uint64(1)<<(2*tile.Z) - 1) / 3
	x, y := tile.X, tile.Y
	for half := 1 << tile.Z / 2; half > 0; half /= 2 {
		east, south := x/half, y/half
		id += uint64(half) * uint64(half) * uint64(3*east^south)
		x, y = x%half, y%half
		switch {
		case south == 1:
		case east == 1:
			x, y = half-1-y, half-1-x
		default:
			x, y = y, x
		}
	}
	return id
}
