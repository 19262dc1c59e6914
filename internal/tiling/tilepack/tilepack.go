// Package tilepack stores a tileset in one file, whose tiles can be read one at a time. The file is an uncompressed zip
// of tiles in the wire format, so it cannot be opened if it is cut short, and each tile has a checksum.
package tilepack

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"gnomon/globe"
	"gnomon/internal/tiling/wire"
	"gnomon/scene"
)

const (
	notesName = "notes"
	// maxUsualBytes bounds the memory that is reserved on the word of a list that may be damaged.
	maxUsualBytes = 16 << 20
)

// Write stores some tiles, and notes of any kind.
func Write(path string, tiles scene.Quadtree, notes []byte) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	err = add(archive, notesName, notes)
	for address, tile := range tiles {
		if err == nil {
			err = add(archive, address.String(), wire.Encode(tile))
		}
	}
	return errors.Join(err, archive.Close(), file.Sync(), file.Close())
}

func add(archive *zip.Writer, name string, data []byte) error {
	member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
	if err == nil {
		_, err = member.Write(data)
	}
	return err
}

// Pack is a stored tileset. It keeps its file open until it is collected, so removing the file does it no harm.
// It is safe for concurrent use.
type Pack struct {
	Notes   []byte
	path    string
	members map[string]*zip.File
}

// Open reads only the list of the tiles, and the notes.
func Open(path string) (*Pack, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	p := &Pack{path: path, members: map[string]*zip.File{}}
	for _, member := range archive.File {
		p.members[member.Name] = member
	}
	if p.members[notesName] == nil {
		return nil, errors.Join(zip.ErrFormat, archive.Close())
	}
	p.Notes, err = contents(p.members[notesName])
	return p, err
}

// Tile returns the tile at an address, or nil. If that is damaged it removes the file, so that it is made again.
func (p *Pack) Tile(_ context.Context, address globe.Address) (*scene.Tile, error) {
	member := p.members[address.String()]
	if member == nil || address.Face != 0 {
		return nil, nil
	}
	var tile *scene.Tile
	data, err := contents(member)
	if err == nil {
		tile, err = wire.Decode(address, data)
	}
	if err != nil {
		_ = os.Remove(p.path) // another process may have done so
		return nil, fmt.Errorf("the cache's copy of the buildings is damaged: start Gnomon again: %w", err)
	}
	return tile, nil
}

func contents(member *zip.File) ([]byte, error) {
	reader, err := member.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = reader.Close() }()
	var data bytes.Buffer
	data.Grow(int(min(member.UncompressedSize64, maxUsualBytes)) + bytes.MinRead)
	_, err = io.Copy(&data, reader)
	return data.Bytes(), err
}
