package format_test

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gnomon/globe"
	"gnomon/internal/fixture"
	"gnomon/internal/format"
	"gnomon/internal/format/mbtiles"
	"gnomon/internal/format/pmtiles"
	"gnomon/internal/format/xyz"
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/upstream"
)

var (
	parent      = globe.Address{Z: 9, X: 272, Y: 179}
	parentSides = [4]float64{11.26, 47.05, 11.95, 47.51}
)

const inParent = "#bounds=11.26,47.05,11.95,47.51"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// marked has the parent and three of its children. Tiles of any mark have the same lengths, so that
// archives of them have the same header and directories.
func marked(mark byte) map[globe.Address][]byte {
	tiles := map[globe.Address][]byte{}
	for i, tile := range []globe.Address{parent, parent.Child(0), parent.Child(1), parent.Child(2)} {
		tiles[tile] = bytes.Repeat([]byte{mark, byte(i)}, 20_000)
	}
	return tiles
}

func put(t *testing.T, path string, data []byte) {
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, data, 0o600))
}

func putFolder(t *testing.T, path string, tiles map[globe.Address][]byte) {
	for tile, data := range tiles {
		put(t, filepath.Join(path, tile.String()), data)
	}
}

func putPMTiles(t *testing.T, path string, tiles map[globe.Address][]byte) {
	put(t, path, fixture.PMTiles(tiles, parentSides, "{}"))
}

func putMBTiles(t *testing.T, path string, tiles map[globe.Address][]byte) {
	db, err := sql.Open("sqlite", path)
	check(t, err)
	_, err = db.Exec("PRAGMA journal_mode = WAL; CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data)")
	check(t, err)
	for tile, data := range tiles {
		_, err = db.Exec("INSERT INTO tiles VALUES (?, ?, ?, ?)", tile.Z, tile.X, 1<<tile.Z-1-tile.Y, data)
		check(t, err)
	}
	check(t, db.Close())
}

func tryOpening(t *testing.T, name, cache string) (*pyramid.Pyramid, error) {
	source, err := format.ParseSource(name)
	check(t, err)
	web := upstream.New(cache, 1<<24)
	web.FirstPause = 0
	request := format.Request{Source: source, Cache: &format.Cache{Web: web}}
	layer, err := format.Open(t.Context(), request, xyz.Open, pmtiles.Open, mbtiles.Open)
	if err != nil {
		return nil, err
	}
	return layer.Tiles, layer.Tiles.Resolve(t.Context(), source.Metadata)
}

func opened(t *testing.T, name, cache string) *pyramid.Pyramid {
	t.Helper()
	p, err := tryOpening(t, name, cache)
	check(t, err)
	return p
}

func gives(t *testing.T, p *pyramid.Pyramid, tile globe.Address, want []byte) {
	t.Helper()
	if data, err := p.Read(t.Context(), tile); err != nil || !bytes.Equal(data, want) {
		t.Errorf("tile %s is %.4q (%v), want %.4q", tile, data, err, want)
	}
}

func fails(t *testing.T, p *pyramid.Pyramid, tile globe.Address, cause string) {
	t.Helper()
	data, err := p.Read(t.Context(), tile)
	if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "SECRET") {
		t.Errorf("tile %s is %.4q (%v), want a failure of %q", tile, data, err, cause)
	}
}

func TestAnArchiveFailsWhileItIsNotItselfAndRecovers(t *testing.T) {
	for name, write := range map[string]func(*testing.T, string, map[globe.Address][]byte){
		"a.pmtiles": putPMTiles, "a.mbtiles": putMBTiles,
	} {
		path := filepath.Join(t.TempDir(), name)
		write(t, path, marked('a'))
		original, _ := os.ReadFile(path)
		p := opened(t, path, "")
		other := filepath.Join(t.TempDir(), name)
		write(t, other, marked('b'))
		otherBytes, _ := os.ReadFile(other)
		for _, harm := range []func(){
			func() { check(t, os.Truncate(path, int64(len(original)/2))) },
			func() { check(t, os.Remove(path)) },
			func() { check(t, os.Rename(other, path)) },
			func() {
				put(t, path, otherBytes)
				check(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour)))
			},
		} {
			harm()
			fails(t, p, parent.Child(1), "cut short or replaced")
			put(t, path+".new", original)
			check(t, os.Rename(path+".new", path))
			var readers sync.WaitGroup
			for i := range 16 {
				readers.Go(func() { gives(t, p, parent.Child(i%4), marked('a')[parent.Child(i%4)]) })
			}
			readers.Wait()
		}
		put(t, path, original[:len(original)-100])
		if _, err := tryOpening(t, path, ""); err == nil {
			t.Errorf("%s opens without its end", name)
		}
	}
}

func TestAFolderFailsWhileItIsMovedOrSwappedAndRecovers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tiles")
	putFolder(t, path, marked('a'))
	p := opened(t, path, "")
	check(t, os.Rename(path, path+".old"))
	fails(t, p, parent, parent.String())
	fails(t, p, parent.Child(1), parent.Child(1).String())

	putFolder(t, path, marked('b'))
	check(t, os.Chtimes(filepath.Join(path, parent.String()), time.Time{}, time.Now().Add(time.Hour)))
	fails(t, p, parent, "replaced")

	putFolder(t, path, marked('a'))
	gives(t, p, parent, marked('a')[parent])
	gives(t, p, parent.Child(3), nil)

	mended := marked('c')[parent.Child(0)]
	put(t, filepath.Join(path, parent.Child(0).String()), mended)
	gives(t, p, parent.Child(0), mended)
}

// twoLayers is a vector tile whose first half is one too.
var twoLayers = []byte("\x1a\x03\x0a\x01a" + "\x1a\x03\x0a\x01b")

func TestAnEmptyTileIsAFailureUnlessItIsOfVectors(t *testing.T) {
	for _, write := range []func(*testing.T, string, map[globe.Address][]byte){putFolder, putMBTiles} {
		images := filepath.Join(t.TempDir(), "images")
		write(t, images, map[globe.Address][]byte{parent.Child(0): {}, parent.Child(1): []byte("picture")})
		fails(t, opened(t, images, ""), parent.Child(0), "empty")

		vectors := filepath.Join(t.TempDir(), "vectors")
		write(t, vectors, map[globe.Address][]byte{parent.Child(0): {}, parent.Child(1): fixture.Gzipped(twoLayers)})
		gives(t, opened(t, vectors, ""), parent.Child(0), nil)
	}
}

func TestAVectorTileThatIsCutOnDiskIsAFailure(t *testing.T) {
	path := t.TempDir()
	putFolder(t, path, map[globe.Address][]byte{parent: twoLayers})
	p := opened(t, path, "")
	for _, length := range []int{5, 0} {
		putFolder(t, path, map[globe.Address][]byte{parent: twoLayers[:length]})
		fails(t, p, parent, "cut short")
	}
}
