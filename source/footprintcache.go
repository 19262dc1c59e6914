package source

import (
	"bytes"
	"encoding/gob"
	"hash/crc32"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"gnomon/globe"
	"gnomon/internal/format"
	"gnomon/internal/format/gdal"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/tilepack"
)

// Fewer footprints than this are read about as quickly as the cache is.
const minCachedFootprints = 5000

// footprintCache keeps the buildings of files of footprints as they stand on a terrain, so that a later run reads only
// the tiles that it needs. It is only a short cut: after any failure the files are read again.
type footprintCache struct {
	*opener
	entry gdal.Entry
	paths []string
	// earlierWarnings counts those that came before the buildings'.
	earlierWarnings int
}

// footprintNotes is what reading the files leaves in an opener, apart from the buildings.
type footprintNotes struct {
	// Checksums tell a file that was changed and given its old size and time.
	Checksums []uint32
	Edition   string
	Credits   []string
	Coverage  []globe.Area
	Focus     tiling.Focus
	Warnings  []warning
}

// footprintCache returns nil if the buildings or the terrain could change unnoticed, as those on the web can.
func (o *opener) footprintCache() *footprintCache {
	program, err := programStamp()
	if err != nil || o.cache.Err != nil || len(o.Buildings) == 0 || !o.world.TerrainIsLocal {
		return nil
	}
	var sources, paths []string
	for _, value := range o.Buildings {
		sources = append(sources, expand(value)...)
	}
	for _, value := range sources {
		source, _ := format.ParseSource(value) // it has its location even so
		path, err := filepath.Abs(source.Location)
		if err != nil || !canBeReadAgain(path) {
			return nil
		}
		paths = append(paths, path)
	}
	key := []any{"footprints", sources, o.Terrain, o.Lidar}
	entry, err := o.converter().Entry(paths, key, program, o.terrainStamps, o.Edition, o.Credits)
	if err != nil {
		return nil
	}
	return &footprintCache{o, entry, paths, len(o.warnings)}
}

// canBeReadAgain is false for a pipe, and for what is not on disk.
func canBeReadAgain(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.Mode().IsRegular() || info.IsDir())
}

func packIn(folder string) string { return filepath.Join(folder, "buildings.zip") }

// restore reports whether it has found the buildings, and given them to the opener.
func (c *footprintCache) restore() bool {
	if !c.entry.Hold(c.ctx) {
		return false
	}
	var notes footprintNotes
	pack, err := tilepack.Open(packIn(c.entry.Folder))
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(pack.Notes)).Decode(&notes)
	}
	if err != nil || !slices.Equal(notes.Checksums, checksumsOf(c.paths)) {
		_ = os.RemoveAll(c.entry.Folder) // this makes room for keep, and other processes have the file open
		return false
	}
	c.Edition = notes.Edition
	c.Credits = notes.Credits
	c.Coverage.Buildings = notes.Coverage
	c.world.Focus = notes.Focus
	c.world.Buildings = tiling.StoredBuildings(c.world.Elevation, pack.Tile)
	for _, each := range notes.Warnings {
		slog.Warn(each.Message, each.Details...)
	}
	return true
}

// keep stores the opener's buildings.
func (c *footprintCache) keep() {
	err := c.entry.Fill(func(folder string) error {
		var notes bytes.Buffer
		err := gob.NewEncoder(&notes).Encode(footprintNotes{
			Checksums: checksumsOf(c.paths), Edition: c.Edition, Credits: c.Credits, Coverage: c.Coverage.Buildings,
			Focus: c.world.Focus, Warnings: c.warnings[c.earlierWarnings:],
		})
		if err != nil {
			return err
		}
		return tilepack.Write(packIn(folder), c.world.Buildings.FromFiles(), notes.Bytes())
	})
	if err != nil {
		slog.Debug("buildings not cached", "cause", err)
	}
}

// checksumsOf gives a folder, or a file that cannot be read, the checksum of no bytes.
func checksumsOf(paths []string) []uint32 {
	checksums := make([]uint32, len(paths))
	for i, path := range paths {
		if file, err := os.Open(path); err == nil {
			hash := crc32.NewIEEE()
			_, _ = io.Copy(hash, file)
			_ = file.Close()
			checksums[i] = hash.Sum32()
		}
	}
	return checksums
}

// programStamp tells this build from any other. Go puts a hash of the program near the start of its file.
func programStamp() ([]any, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	hash := crc32.NewIEEE()
	_, err = io.CopyN(hash, file, 32<<10)
	return []any{info.Size(), info.ModTime().UnixNano(), hash.Sum32()}, err
}
