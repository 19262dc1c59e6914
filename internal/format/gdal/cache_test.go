package gdal

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"gnomon/internal/tiling/cache"
)

func putFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyRealSidecarsChangeTheFingerprint(t *testing.T) {
	band := func(inner string) string {
		return `<PAMDataset><PAMRasterBand band="1">` + inner + `</PAMRasterBand></PAMDataset>`
	}
	const statistics = `<Histograms><HistItem><HistMin>0</HistMin></HistItem></Histograms>
		<Metadata><MDI key="STATISTICS_MEAN">5</MDI></Metadata>`
	for _, c := range []struct {
		file, beside, before, after string
		changes                     bool
	}{
		{"dem.tif", "dem.hours.tif", "", "x", false},
		{"dem.tif", "dem.json", "", "x", false},
		{"dem.tif", "dem.dbf", "", "x", false},
		{"dem.tif", "dem.tif.ovr", "", "x", false},
		{"dem.tif", "dem.hours.tif.aux.xml", "", band("<Scale>2</Scale>"), false},
		{"dem.tif", "dem.tif.aux.xml", "", band(statistics), false},
		{"dem.tif", "dem.tif.aux.xml", band("<Scale>2</Scale>"), band("<Scale>2</Scale>" + statistics), false},
		{"dem.tif", "dem.tif.aux.xml", band("<Scale>2</Scale>"), band("<Scale>3</Scale>"), true},
		{"dem.tif", "dem.tif.aux.xml", band(statistics), band("<NoDataValue>0</NoDataValue>" + statistics), true},
		{"dem.tif", "dem.tif.aux.xml", "", "<PAMDataset><SRS>EPSG:25832</SRS></PAMDataset>", true},
		{"dem.tif", "dem.tfw", "", "x", true},
		{"dem.tif", "dem.tif.msk", "", "x", true},
		{"dem.asc", "DEM.PRJ", "", "x", true},
		{"city.shp", "city.dbf", "x", "xx", true},
		{"city.gpkg", "city.gpkg-wal", "", "x", true},
	} {
		folder := t.TempDir()
		file := putFile(t, filepath.Join(folder, c.file), "data")
		mosaic := putFile(t, filepath.Join(folder, "all.vrt"), "<SourceFilename>"+c.file+"</SourceFilename>")
		for _, path := range []string{file, mosaic} {
			putFile(t, filepath.Join(folder, c.beside), c.before)
			before, _ := fingerprint([]string{path})
			putFile(t, filepath.Join(folder, c.beside), c.after)
			if after, err := fingerprint([]string{path}); err != nil || (after != before) != c.changes {
				t.Errorf("%+v through %s: %v", c, filepath.Base(path), err)
			}
		}
	}
}

func TestAConversionInUseOutlivesItsFile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := Converter{Folder: t.TempDir()}
		path := filepath.Join(t.TempDir(), "dem.tif")
		convert := func(ctx context.Context) string {
			folder, err := c.cachedFolder(ctx, []string{path}, "heights", func(folder string) error {
				return os.WriteFile(filepath.Join(folder, "tile"), nil, 0o600)
			})
			if err != nil {
				t.Fatal(err)
			}
			return filepath.Join(folder, "tile")
		}
		serving, stop := context.WithCancel(t.Context())
		putFile(t, path, "first")
		first := convert(serving)
		putFile(t, path, "the second")
		second := convert(t.Context())
		if first == second || !exists(first) {
			t.Error("the server lost its conversion")
		}
		stop()
		synctest.Wait()
		if convert(t.Context()) != second || exists(first) {
			t.Error("the old conversion was kept")
		}
	})
}

func TestAReportedErrorFailsARunThatExitsWithZero(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	saying := func(line string, lenient bool) error {
		return runPiped(t.Context(), nil, io.Discard, lenient, "sh", "-c", `echo "$0" >&2`, line)
	}
	err := saying("ERROR 1: fread() failed", false)
	if err == nil || !strings.HasSuffix(err.Error(), ": fread() failed") {
		t.Error(err)
	}
	if err := saying("ERROR 3: Cannot write feature", false); !errors.As(err, new(*cache.Error)) {
		t.Error(err)
	}
	if err := saying("Warning 1: the field ERROR is renamed", false); err != nil {
		t.Error(err)
	}
	if err := saying("ERROR 1: no valid pixels", true); err != nil {
		t.Error(err)
	}
}
