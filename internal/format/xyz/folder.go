package xyz

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"gnomon/globe"
	"gnomon/internal/format"
	"gnomon/internal/tiling/pyramid"
)

var tileExtensions = []string{".png", ".jpg", ".jpeg", ".webp", ".mvt", ".pbf", pyramid.HeightsExtension, ""}

// folder is a pyramid.Reader. It keeps the listing from when it was opened, to tell a lost tile from one that never
// existed.
type folder struct {
	files      fs.FS
	scheme     pyramid.Scheme
	deepest    []globe.Address
	extensions []string
	// stamps has the size and time of every tile, by its extension and the key of its address.
	stamps map[string]map[uint64]stamp
	// checksums has those of a few tiles, by file name. They tell a repaired tile from a different folder.
	checksums map[string]uint32
	isVector  bool
	// firstZoom starts the unbroken run of zooms that ends with the deepest.
	firstZoom int
	// global says that at least half of zoom 2 has tiles.
	global  bool
	edition string
	// listing has hashed the name, size and time of every tile.
	listing hash.Hash
}

type stamp struct {
	sizeBytes, changedUnixNs int64
}

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

type tileFile struct {
	stamp
	tile globe.Address
	name string
}

// listFolder reads up to hashedBytes of tiles for the edition, which has only the names and sizes of the rest.
func listFolder(files fs.FS, hashedBytes int64) (*folder, error) {
	zooms, err := numbered(files, ".")
	if err != nil {
		return nil, err
	}
	f := &folder{files: files, stamps: map[string]map[uint64]stamp{}, checksums: map[string]uint32{}}
	f.listing = sha256.New()
	for _, zoom := range slices.Backward(zooms) {
		level, err := listZoom(files, zoom)
		if err != nil {
			return nil, err
		}
		if f.deepest == nil {
			if err := f.setDeepest(level, hashedBytes); err != nil {
				return nil, err
			}
		} else if zoom.number == 2 {
			f.global = len(level) >= 8
		}
		if zoom.number == f.firstZoom-1 {
			f.firstZoom--
		}
		for _, file := range level {
			_, _ = fmt.Fprintln(f.listing, file.name, file.sizeBytes, file.changedUnixNs) // a hash takes every write
			if stamps := f.stamps[path.Ext(file.name)]; stamps != nil && file.tile.Valid() {
				stamps[file.tile.Key()] = file.stamp
			}
		}
	}
	if f.deepest == nil {
		return nil, errNoTiles
	}
	return f, nil
}

func (f *folder) setDeepest(level []tileFile, leftBytes int64) error {
	const maxChecksums = 8
	for i, file := range level {
		if !file.tile.Valid() || file.tile.Z > pyramid.DeepestZoom {
			return fmt.Errorf("%s is not a z/x/y tile of zoom 0 to %d", file.name, pyramid.DeepestZoom)
		}
		extension := path.Ext(file.name)
		if f.stamps[extension] == nil {
			f.stamps[extension] = map[uint64]stamp{}
			f.extensions = append(f.extensions, extension)
		}
		leftBytes -= file.sizeBytes
		isChecked := i%(1+len(level)/maxChecksums) == 0
		var data []byte
		if leftBytes > 0 || isChecked {
			data, _ = f.contents(file.name) // it fails when it is needed
		}
		if isChecked {
			f.checksums[file.name] = crc32.ChecksumIEEE(data)
		}
		f.isVector = f.isVector || pyramid.IsStoredVector(data)
		f.deepest = append(f.deepest, file.tile)
		f.firstZoom = file.tile.Z
		f.edition = pyramid.Digest(data, f.edition, file.name, file.sizeBytes)
	}
	return nil
}

func listZoom(files fs.FS, zoom numberedEntry) (level []tileFile, err error) {
	columns, err := numbered(files, zoom.Name())
	if err != nil {
		return nil, err
	}
	for _, column := range columns {
		directory := path.Join(zoom.Name(), column.Name())
		rows, err := numbered(files, directory)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if row.IsDir() || !slices.Contains(tileExtensions, strings.ToLower(path.Ext(row.Name()))) {
				continue
			}
			file := tileFile{name: path.Join(directory, row.Name())}
			file.tile = globe.Address{Z: zoom.number, X: column.number, Y: row.number}
			if info, err := fs.Stat(files, file.name); err == nil { // else it fails when it is needed
				file.stamp = stampOf(info)
			}
			level = append(level, file)
		}
	}
	return level, nil
}

type numberedEntry struct {
	fs.DirEntry
	number int
}

// numbered returns the entries of a directory whose names are numbers, apart from an extension, in numerical order. It
// returns none for a file.
func numbered(files fs.FS, directory string) (found []numberedEntry, err error) {
	if info, err := fs.Stat(files, directory); err != nil || !info.IsDir() {
		return nil, err
	}
	entries, err := fs.ReadDir(files, directory)
	for _, entry := range entries {
		if number, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), path.Ext(entry.Name()))); err == nil {
			found = append(found, numberedEntry{entry, number})
		}
	}
	slices.SortFunc(found, func(a, b numberedEntry) int { return cmp.Compare(a.number, b.number) })
	return found, err
}

func (f *folder) contents(name string) ([]byte, error) {
	file, err := f.files.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := pyramid.ReadBounded(file)
	return data, errors.Join(err, file.Close())
}

func (f *folder) ReadTile(_ context.Context, tile globe.Address) ([]byte, error) {
	tile = f.scheme.Convert(tile)
	for _, extension := range f.extensions {
		name := tile.String() + extension
		listed, isListed := f.stamps[extension][tile.Key()]
		data, err := f.contents(name)
		if errors.Is(err, fs.ErrNotExist) && !isListed {
			continue
		}
		if err != nil {
			return nil, err
		}
		if err := f.check(name, data, listed); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return data, nil
	}
	return nil, nil
}

// check allows a tile to be repaired, added or restored. It refuses one that is truncated, and a folder that has been
// swapped for another.
func (f *folder) check(name string, data []byte, listed stamp) error {
	if len(data) == 0 && !f.isVector {
		return pyramid.ErrEmptyTile
	}
	// A vector tile that is truncated between two layers looks whole.
	if int64(len(data)) < listed.sizeBytes && (f.isVector || pyramid.CheckWhole(data) != nil) {
		return format.ErrReplaced
	}
	info, err := fs.Stat(f.files, name)
	if err != nil || stampOf(info) == listed {
		return err
	}
	changed := 0
	for other, checksum := range f.checksums {
		if data, err := f.contents(other); err != nil || crc32.ChecksumIEEE(data) != checksum {
			changed++
		}
	}
	if 2*changed > len(f.checksums) {
		return format.ErrReplaced
	}
	return nil
}
