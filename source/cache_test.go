package source_test

import (
	"path/filepath"
	"strings"
	"testing"

	"gnomon/source"
)

func TestACacheThatIsAFileIsBlamedOnlyWhenItIsNeeded(t *testing.T) {
	file := write(t, filepath.Join(t.TempDir(), "file"), []byte("text"))
	const nowhere = "http://127.0.0.1:1/{z}/{x}/{y}.png"
	for _, cache := range []string{file, filepath.Join(file, "under")} {
		for _, sources := range []source.Options{
			{Terrain: []string{write(t, filepath.Join(t.TempDir(), "dem.tif"), []byte("II*"))}},
			{Buildings: []string{write(t, filepath.Join(t.TempDir(), "city.fgb"), []byte("fgb"))}},
			{Imagery: []string{nowhere}},
			{Online: true, OnlineTerrain: nowhere, OnlineVectors: nowhere},
		} {
			sources.Cache = cache
			_, err := source.Open(t.Context(), sources)
			if err == nil || !strings.HasPrefix(err.Error(), "--cache ") || !strings.Contains(err.Error(), file) {
				t.Errorf("%+v: %v", sources, err)
			}
		}
	}
	folder := writeFolder(t, t.TempDir(), regionTiles(10, 256, false), false)
	open(t, source.Options{Cache: file, Terrain: []string{folder}})
}
