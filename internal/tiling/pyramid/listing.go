package pyramid

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"gnomon/globe"
)

// listing is what a folder held when it was opened. It tells a tile that is lost from one that never was.
type listing struct {
	files      fs.FS
	deepest    []globe.Address
	extensions []string
	// stamps has every tile, by its extension and the key of its address.
	stamps map[string]map[uint64]stamp
	// witnesses has the checksums of a few tiles, by name. They tell a mended tile from another folder.
	witnesses map[string]uint32
	isVector  bool
	// firstZoom starts the unbroken run of zooms that ends with the deepest.
	firstZoom int
	global    bool
	edition   string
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

func listFolder(files fs.FS) (*listing, error) {
	zooms, err := numbered(files, ".")
	if err != nil {
		return nil, err
	}
	l := &listing{files: files, stamps: map[string]map[uint64]stamp{}, witnesses: map[string]uint32{}}
	for _, zoom := range slices.Backward(zooms) {
		level, err := listZoom(files, zoom)
		if err != nil {
			return nil, err
		}
		if l.deepest == nil {
			if err := l.takeDeepest(level); err != nil {
				return nil, err
			}
		} else if zoom.number == 2 {
			l.global = len(level) >= 8
		}
		if zoom.number == l.firstZoom-1 {
			l.firstZoom--
		}
		for _, file := range level {
			if stamps := l.stamps[path.Ext(file.name)]; stamps != nil && file.tile.Valid() {
				stamps[file.tile.Key()] = file.stamp
			}
		}
	}
	if l.deepest == nil {
		return nil, errEmptyFolder
	}
	return l, nil
}

func (l *listing) takeDeepest(level []tileFile) error {
	const maxWitnesses = 8
	// Reading this much tells one edition from another; past it, sizes must do.
	leftBytes := int64(32 << 20)
	for i, file := range level {
		if !file.tile.Valid() || file.tile.Z > DeepestZoom {
			return fmt.Errorf("%s is not a z/x/y tile of zoom 0 to %d", file.name, DeepestZoom)
		}
		extension := path.Ext(file.name)
		if l.stamps[extension] == nil {
			l.stamps[extension] = map[uint64]stamp{}
			l.extensions = append(l.extensions, extension)
		}
		leftBytes -= file.sizeBytes
		isWitness := i%(1+len(level)/maxWitnesses) == 0
		var data []byte
		if leftBytes > 0 || isWitness {
			data, _ = l.contents(file.name) // it fails when it is needed
		}
		if isWitness {
			l.witnesses[file.name] = crc32.ChecksumIEEE(data)
		}
		l.isVector = l.isVector || isPackedVector(data)
		l.deepest = append(l.deepest, file.tile)
		l.firstZoom = file.tile.Z
		l.edition = digest(l.edition, file.name, file.sizeBytes, data)
	}
	return nil
}

func listZoom(files fs.FS, zoom numberedEntry) (level []tileFile, err error) {
	columns, err := numbered(files, zoom.Name())
	if err != nil {
		return nil, err
	}
	for _, column := range columns {
		folder := path.Join(zoom.Name(), column.Name())
		rows, err := numbered(files, folder)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if row.IsDir() || !slices.Contains(tileExtensions, strings.ToLower(path.Ext(row.Name()))) {
				continue
			}
			file := tileFile{name: path.Join(folder, row.Name())}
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

// numbered returns, in order, the entries of a directory whose names are numbers but for an extension.
// What is not a directory has none.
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

func (l *listing) contents(name string) ([]byte, error) {
	file, err := l.files.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := readBounded(file)
	return data, errors.Join(err, file.Close())
}

// read takes a tile's address as the folder has it.
func (l *listing) read(tile globe.Address) ([]byte, error) {
	for _, extension := range l.extensions {
		name := tile.String() + extension
		listed, isListed := l.stamps[extension][tile.Key()]
		data, err := l.contents(name)
		if errors.Is(err, fs.ErrNotExist) && !isListed {
			continue
		}
		if err != nil {
			return nil, err
		}
		if err := l.check(name, data, listed); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return data, nil
	}
	return nil, nil
}

// check lets a tile be mended, added or put back, but not cut short, nor the folder be swapped for another.
func (l *listing) check(name string, data []byte, listed stamp) error {
	if len(data) == 0 && !l.isVector {
		return errEmptyTile
	}
	// A vector tile that is cut between layers looks whole.
	if int64(len(data)) < listed.sizeBytes && (l.isVector || checkWhole(data) != nil) {
		return errReplaced
	}
	info, err := fs.Stat(l.files, name)
	if err != nil || stampOf(info) == listed {
		return err
	}
	changed := 0
	for witness, checksum := range l.witnesses {
		if data, err := l.contents(witness); err != nil || crc32.ChecksumIEEE(data) != checksum {
			changed++
		}
	}
	if 2*changed > len(l.witnesses) {
		return errReplaced
	}
	return nil
}
