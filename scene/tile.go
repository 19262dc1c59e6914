package scene

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/raw"
)

// Tile is a district as the viewer gets it: one mesh, and links to the tiles that add to it.
type Tile struct {
	// Origin is the world position that vertices are measured from.
	Origin   mgl64.Vec3
	Links    []Link
	Blocks   []Block
	Vertices []Vertex
	Indices  []uint32
}

// Volume bounds some buildings.
type Volume struct {
	Box globe.Box
	// LargestM is the longest side of any one of them.
	LargestM float64
	// TallestM is the greatest height of any one of them above its base.
	TallestM float64
}

// Link names a tile, and bounds it with all that it links to.
type Link struct {
	Address globe.Address
	Volume
}

// Block is the part of a tile's mesh that one Group makes.
type Block struct {
	Volume
	// Walls includes undersides: it is all that can face away from a risen sun.
	Walls, Roofs Span
}

// Span is a run of a tile's indices.
type Span struct {
	First, Count uint32
}

// Vertex is laid out as the GPU reads it.
type Vertex struct {
	OffsetM mgl32.Vec3
	// Normal is a world direction, folded onto a square.
	Normal [2]int16
	// RiseDm is the height above the building's base, in decimetres.
	RiseDm int16
	// Tint, from 0 to 255, picks the building's colour. It has 256 added where the height is a guess.
	Tint int16
}

// On the wire a tile is this header, its links, blocks and vertices as they lie
// in memory, and the differences between its indices as varints.
type wireHeader struct {
	Origin                           mgl64.Vec3
	Links, Blocks, Vertices, Indices uint32
}

type wireLink struct {
	Z, X, Y int64
	Volume
}

func (l *Link) wire() wireLink {
	return wireLink{int64(l.Address.Z), int64(l.Address.X), int64(l.Address.Y), l.Volume}
}

// linksBelow refuses a link that does not lead down, since a walk along it would never end.
func linksBelow(address globe.Address, wire []wireLink) (links []Link, valid bool) {
	for _, link := range wire {
		below := globe.Address{Z: int(link.Z), X: int(link.X), Y: int(link.Y)}
		if !below.Valid() || below.Z <= address.Z {
			return nil, false
		}
		links = append(links, Link{below, link.Volume})
	}
	return links, true
}

var errCorruptTile = errors.New("not a buildings tile")

// Encode returns the tile as it travels to the viewer.
func (t *Tile) Encode() []byte {
	header := wireHeader{t.Origin, uint32(len(t.Links)), uint32(len(t.Blocks)), uint32(len(t.Vertices)), uint32(len(t.Indices))}
	data := append([]byte(nil), raw.Of(&header)...)
	for _, link := range t.Links {
		data = append(data, raw.Of(new(link.wire()))...)
	}
	data = append(append(data, raw.Bytes(t.Blocks)...), raw.Bytes(t.Vertices)...)
	previous := int64(0)
	for _, index := range t.Indices {
		data, previous = binary.AppendVarint(data, int64(index)-previous), int64(index)
	}
	return data
}

// DecodeTile inverts Encode, for the tile at an address.
func DecodeTile(address globe.Address, data []byte) (*Tile, error) {
	headers := take[wireHeader](&data, 1)
	if headers == nil {
		return nil, errCorruptTile
	}
	header := headers[0]
	links := take[wireLink](&data, header.Links)
	t := &Tile{Origin: header.Origin, Blocks: take[Block](&data, header.Blocks), Vertices: take[Vertex](&data, header.Vertices)}
	if links == nil || t.Blocks == nil || t.Vertices == nil || uint64(header.Indices) > uint64(len(data)) {
		return nil, errCorruptTile
	}
	var valid bool
	if t.Links, valid = linksBelow(address, links); !valid {
		return nil, errCorruptTile
	}
	for _, block := range t.Blocks {
		if !block.Walls.within(header.Indices) || !block.Roofs.within(header.Indices) {
			return nil, errCorruptTile
		}
	}
	t.Indices = make([]uint32, header.Indices)
	index := int64(0)
	for i := range t.Indices {
		change, length := binary.Varint(data)
		if index += change; length <= 0 || index < 0 || index >= int64(header.Vertices) {
			return nil, errCorruptTile
		}
		t.Indices[i], data = uint32(index), data[length:]
	}
	return t, nil
}

func (s Span) within(count uint32) bool {
	return uint64(s.First)+uint64(s.Count) <= uint64(count)
}

// take copies values off the front of data, or returns nil if it is too short.
func take[T any](data *[]byte, count uint32) []T {
	var value T
	if uint64(count)*uint64(unsafe.Sizeof(value)) > uint64(len(*data)) {
		return nil
	}
	values := make([]T, count)
	*data = (*data)[copy(raw.Bytes(values), *data):]
	return values
}
