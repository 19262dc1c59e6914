package source_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/raw"
	"gnomon/source"
)

// sheet is a square raster. Its values are by position in its CRS, which is UTM zone 32 unless it says otherwise.
type sheet struct {
	crs               string
	west, north, cell float64
	side              int
	value             func(x, y float64) float64
	// band has more elements of a VRT's band, such as its unit.
	band string
}

// The sheets lie on the plain near Bremen.
const westM, northM = 480_000.0, 5_880_000.0

func tilted(x, y float64) float64 { return 20 + 0.05*(x-westM) + 0.02*(northM-y) }

// quadrant is one of four sheets of 200 m that meet at one point.
func quadrant(i int) sheet {
	return sheet{west: westM + float64(i%2*200), north: northM - float64(i/2*200), cell: 5, side: 40, value: tilted}
}

// vrt writes the sheet as plain rows, and returns the path of a VRT that describes them.
func (s sheet) vrt(t *testing.T, path string) string {
	gdal(t, "gdalinfo", "--version")
	values := make([]float32, s.side*s.side)
	for i := range values {
		values[i] = float32(s.value(s.west+(float64(i%s.side)+0.5)*s.cell, s.north-(float64(i/s.side)+0.5)*s.cell))
	}
	write(t, path+".raw", raw.Bytes(values))
	return write(t, path+".vrt", fmt.Appendf(nil, `<VRTDataset rasterXSize="%d" rasterYSize="%[1]d"><SRS>%s</SRS>
		<GeoTransform>%v, %v, 0, %v, 0, -%[4]v</GeoTransform>
		<VRTRasterBand dataType="Float32" subClass="VRTRawRasterBand">
		<SourceFilename relativeToVRT="1">%[6]s.raw</SourceFilename>%s</VRTRasterBand></VRTDataset>`,
		s.side, cmp.Or(s.crs, "EPSG:32632"), s.west, s.cell, s.north, filepath.Base(path), s.band))
}

func (s sheet) file(t *testing.T) string { return s.vrt(t, filepath.Join(t.TempDir(), "sheet")) }

func (s sheet) tiff(t *testing.T, path string, options ...string) string {
	gdal(t, "gdal_translate", append(options, s.file(t), write(t, path, nil))...)
	return path
}

// placesAt takes pairs of x and y.
func placesAt(t *testing.T, crs string, coordinates ...float64) []globe.Place {
	gdal(t, "gdalinfo", "--version")
	var points strings.Builder
	for i := 0; i < len(coordinates); i += 2 {
		fmt.Fprintln(&points, coordinates[i], coordinates[i+1])
	}
	command := exec.Command("gdaltransform", "-output_xy", "-s_srs", crs, "-t_srs", "EPSG:4326")
	command.Stdin = strings.NewReader(points.String())
	output, _ := command.Output()
	reader := bytes.NewReader(output)
	places := make([]globe.Place, len(coordinates)/2)
	for i := range places {
		if _, err := fmt.Fscan(reader, &places[i].Lon, &places[i].Lat); err != nil {
			t.Fatal(err)
		}
	}
	return places
}

// checkTilted looks where the quadrants meet, along their seams and within each.
func checkTilted(t *testing.T, name string, toleranceM float64, terrain ...string) {
	t.Helper()
	var coordinates []float64
	for _, eastM := range []float64{50, 198, 200, 201, 350} {
		for _, southM := range []float64{50, 199, 200, 202, 350} {
			coordinates = append(coordinates, westM+eastM, northM-southM)
		}
	}
	data := open(t, source.Options{Terrain: terrain})
	for i, place := range placesAt(t, "EPSG:32632", coordinates...) {
		Near(t, name, groundM(t, data, place), tilted(coordinates[2*i], coordinates[2*i+1]), toleranceM)
	}
}

func zipped(t *testing.T, path, folder string) string {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	if err := cmp.Or(writer.AddFS(os.DirFS(folder)), writer.Close()); err != nil {
		t.Fatal(err)
	}
	return write(t, path, archive.Bytes())
}

func checkRefused(t *testing.T, sources source.Options, words ...string) {
	t.Helper()
	sources.Cache = t.TempDir()
	_, err := source.Open(t.Context(), sources)
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("%v does not say %q", err, word)
		}
	}
}

func TestAbuttingRastersAreOneSurface(t *testing.T) {
	folder := t.TempDir()
	var paths []string
	for i, name := range []string{"a & b.tif", "b.tif", "south/c.tif", "south/d.TIF"} {
		paths = append(paths, quadrant(i).tiff(t, filepath.Join(folder, name)))
	}
	for _, name := range []string{"README.txt", "notes.txt", "b.xml", "index.shp", ".DS_Store", "__MACOSX/._b.tif"} {
		write(t, filepath.Join(folder, name), []byte("not a raster"))
	}
	checkTilted(t, "a folder", 0.02, folder)
	checkTilted(t, "a zip", 0.02, zipped(t, filepath.Join(t.TempDir(), "all.zip"), folder))
	checkTilted(t, "a flag each", 0.02, paths[0], paths[3], paths[1], paths[2])
	checkTilted(t, "a pattern and a folder", 0.02, folder+"/*.tif#unit=m", folder+"/south#unit=m")

	write(t, paths[1], []byte("II*\x00 cut short"))
	checkRefused(t, source.Options{Terrain: []string{folder}}, "b.tif")
	checkRefused(t, source.Options{Terrain: paths}, "--terrain "+paths[1])
}

func TestEachPartOfAMosaicHasItsOwnUnitScaleAndCell(t *testing.T) {
	folder := t.TempDir()
	feet, scaled, coarse := quadrant(1), quadrant(2), quadrant(3)
	feet.value = func(x, y float64) float64 { return tilted(x, y) / 0.3048 }
	feet.band = "<UnitType>ft</UnitType>"
	scaled.value = func(x, y float64) float64 { return 100 * (tilted(x, y) - 10) }
	scaled.band = "<Scale>0.01</Scale><Offset>10</Offset><NoDataValue>1</NoDataValue>"
	coarse.cell, coarse.side = 10, 20
	quadrant(0).vrt(t, filepath.Join(folder, "plain"))
	feet.tiff(t, filepath.Join(folder, "feet.tif"))
	scaled.tiff(t, filepath.Join(folder, "scaled.tif"), "-ot", "Int16")
	coarse.tiff(t, filepath.Join(folder, "coarse.tif"))
	// Unlike cells are level for their last half.
	checkTilted(t, "the ground", 0.4, folder)

	feet.band = ""
	feet.tiff(t, filepath.Join(folder, "feet.tif"))
	checkRefused(t, source.Options{Terrain: []string{folder}}, "feet.tif", "unit=")
}

func TestRastersOfOneGroundAreLayersByFlagsAndADoubtInAFolder(t *testing.T) {
	folder := t.TempDir()
	raised := quadrant(0)
	raised.value = func(x, y float64) float64 { return tilted(x, y) + 2 }
	lower, upper := quadrant(0).vrt(t, filepath.Join(folder, "dtm")), raised.vrt(t, filepath.Join(folder, "dsm"))
	place := placesAt(t, "EPSG:32632", westM+100, northM-100)[0]
	Near(t, "the later", groundM(t, open(t, source.Options{Terrain: []string{lower, upper}}), place), 29, 0.02)
	checkRefused(t, source.Options{Terrain: []string{folder}}, "dsm.vrt", "dtm.vrt")
}

func TestUnitsAndMasksAreAppliedBeforeResampling(t *testing.T) {
	whole := func(factor float64, crs, band string) sheet {
		value := func(x, y float64) float64 { return factor * tilted(x, y) }
		return sheet{crs: crs, west: westM, north: northM, cell: 10, side: 40, value: value, band: band}
	}
	checkTilted(t, "unit=", 0.02, whole(1/0.3048, "", "").file(t)+"#unit=ft")
	checkTilted(t, "a vertical CRS after #", 0.02, whole(3937.0/1200, "", "").file(t)+"#crs=EPSG:32632+6360")
	checkTilted(t, "millimetres", 0.02, whole(1000, "", "<UnitType>mm</UnitType>").file(t))
	checkTilted(t, "depths", 0.02, whole(-1, "EPSG:32632+5715", "").file(t))
	checkRefused(t, source.Options{Terrain: []string{whole(1, "", "<Scale>nan</Scale>").file(t)}}, "scale")

	seamed := whole(1, "", "<NoDataValue>50</NoDataValue>")
	seamed.value = func(x, y float64) float64 {
		if math.Abs(x-westM-210) < 10 {
			return 50
		}
		return tilted(x, y)
	}
	beneath := whole(1, "", "").file(t)
	folder := t.TempDir()
	checkTilted(t, "a mask", 0.5, beneath, seamed.tiff(t, folder+"/masked.tif", "-mask", "mask,1", "-a_nodata", "none"))
	checkTilted(t, "alpha", 0.5, beneath,
		seamed.tiff(t, folder+"/alpha.tif", "-b", "1", "-b", "mask", "-co", "ALPHA=YES", "-a_nodata", "none"))
}

func TestASurfaceModelKeepsItsCellsHeightsToARoofsEdge(t *testing.T) {
	for _, s := range []sheet{
		{crs: "EPSG:32631", west: 629_322, north: 5_803_921, cell: 1},
		{crs: "EPSG:28992", west: 121_000, north: 487_000, cell: 0.5},
		{crs: "EPSG:32648", west: 372_000, north: 143_000, cell: 5},
		{crs: "EPSG:3413", west: 1_030_000, north: -620_000, cell: 2},
		{crs: "EPSG:4326", west: 24.95, north: 60.17, cell: 1e-5},
	} {
		s.side = 24
		s.value = func(x, y float64) float64 {
			if max(math.Abs((x-s.west)/s.cell-12), math.Abs((s.north-y)/s.cell-12)) < 4 {
				return 28
			}
			return 10
		}
		var coordinates []float64
		for i := range s.side * s.side {
			coordinates = append(coordinates, s.west+(float64(i%s.side)+0.5)*s.cell, s.north-(float64(i/s.side)+0.5)*s.cell)
		}
		data := open(t, source.Options{Terrain: []string{s.file(t) + "#heights=sea-level&unit=m"}})
		for i, place := range placesAt(t, s.crs, coordinates...) {
			Near(t, s.crs, groundM(t, data, place), s.value(coordinates[2*i], coordinates[2*i+1]), 0.05)
		}
	}
}

func TestARasterReachesItsTrueEdge(t *testing.T) {
	beneath := sheet{west: westM - 200, north: northM + 200, cell: 20, side: 30}
	beneath.value = func(_, _ float64) float64 { return 10 }
	top := quadrant(0)
	top.value = func(_, _ float64) float64 { return 14 }
	data := open(t, source.Options{Terrain: []string{beneath.file(t), top.file(t)}})
	places := placesAt(t, "EPSG:32632", westM+0.1, northM-0.1, westM+199.9, northM-199.9, westM-15, northM-100)
	for i, wantM := range []float64{14, 14, 10} {
		Near(t, "the ground", groundM(t, data, places[i]), wantM, 0.02)
	}
}

func TestASmallRasterAcrossTheAntimeridianIsRightOnBothSides(t *testing.T) {
	const metresPerDegree = math.Pi * globe.EquatorRadiusM / 180
	byLon := func(lon, _ float64) float64 { return 30 + 1000*math.Remainder(lon-180, 360) }
	byX := func(x, _ float64) float64 { return byLon(x/metresPerDegree, 0) }
	degrees := func(west float64, side int) string {
		return sheet{crs: "EPSG:4326", west: west, north: -16.496, cell: 1e-4, side: side, value: byLon}.file(t)
	}
	mercator := sheet{crs: "EPSG:3857", west: 179.995 * metresPerDegree, north: -1_862_200, cell: 10, side: 110, value: byX}
	for name, terrain := range map[string][]string{
		"past 180":     {degrees(179.995, 100)},
		"before -180":  {degrees(-180.005, 100)},
		"two sheets":   {degrees(179.99, 100), degrees(-180, 100)},
		"Web Mercator": {mercator.file(t)},
	} {
		cache := t.TempDir()
		data := open(t, source.Options{Terrain: terrain, Cache: cache})
		for _, lon := range []float64{179.996, 179.99999, -179.99999, -179.996} {
			Near(t, name, groundM(t, data, globe.Place{Lon: lon, Lat: -16.5}), byLon(lon, 0), 0.02)
		}
		if tiles, _ := filepath.Glob(filepath.Join(cache, "converted/*/*/*/*")); len(tiles) > 50 {
			t.Error(name, "made", len(tiles), "tiles")
		}
	}
}

func TestImagesInAFolderAreStretchedAlike(t *testing.T) {
	folder := t.TempDir()
	for i := range 2 {
		pixels := quadrant(i)
		pixels.value = func(x, _ float64) float64 { return 10 * (x - westM) }
		pixels.tiff(t, filepath.Join(folder, fmt.Sprint(i, ".tif")), "-ot", "UInt16")
	}
	data := open(t, source.Options{Imagery: []string{folder}})
	for i, place := range placesAt(t, "EPSG:32632", westM+100, northM-100, westM+200, northM-100, westM+300, northM-100) {
		colour := overlayAt(t, data, place, 15)
		Near(t, "the grey", float64(colour.G), 255*float64(i+1)/4, 4)
		Near(t, "the alpha", float64(colour.A), 255, 0)
	}
}
