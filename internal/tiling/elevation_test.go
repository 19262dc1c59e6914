package tiling_test

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/tiling"
)

var (
	centreTile = globe.Address{Z: 12, X: 2177, Y: 1435}
	centre     = PlaceIn(centreTile, 0.5, 0.5)
)

func rough(eastM, northM float64) float64 {
	return 900 + 300*math.Sin(eastM/150)*math.Cos(northM/110)
}

func groundM(world *tiling.World, place globe.Place) float64 {
	return world.Caster(context.Background()).GroundM(place.Lon, place.Lat)
}

func painted(side int, paint color.Color, dots map[image.Point]color.Color) *fstest.MapFile {
	pixels := image.NewNRGBA(image.Rect(0, 0, side, side))
	draw.Draw(pixels, pixels.Rect, image.NewUniform(paint), image.Point{}, draw.Src)
	for at, dot := range dots {
		pixels.Set(at.X, at.Y, dot)
	}
	var file bytes.Buffer
	_ = png.Encode(&file, pixels)
	return &fstest.MapFile{Data: file.Bytes()}
}

func TestSamplesSitAtPixelCentresWithBilinearGroundBetween(t *testing.T) {
	// Terrarium: 256·red + green + blue/256 − 32768.
	file := painted(256, color.RGBA{128, 0, 0, 255}, map[image.Point]color.Color{{10, 20}: color.RGBA{129, 4, 128, 255}})
	world := World(t, nil, fstest.MapFS{centreTile.String() + ".png": file})
	for at, wantM := range map[[2]float64]float64{{10.5, 20.5}: 260.5, {11, 20.5}: 260.5 / 2, {10, 21}: 260.5 / 4, {11.5, 20.5}: 0} {
		Near(t, "the ground", groundM(world, PlaceIn(centreTile, at[0]/256, at[1]/256)), wantM, 1e-4)
	}
}

func TestDeeperTilesRepeatACoarserSourceExactly(t *testing.T) {
	world := World(t, nil, Terrain(centre, 12, 1, rough))
	Check(t, func(t *rapid.T) {
		place := Beside(centre, Between(t, "east", -4000, 4000), Between(t, "north", -4000, 4000))
		grid, _ := world.Elevation.Grid(t.Context(), TileAt(rapid.IntRange(13, 22).Draw(t, "zoom"), place))
		Near(t, "the deeper grid", grid.HeightAt(place.Lon, place.Lat), groundM(world, place), 0.001)
	})
}

func TestALaterSourceLiesOverAnEarlierOne(t *testing.T) {
	wide, narrow := Terrain(centre, 8, 1, Level(100)), Terrain(centre, 12, 0, Level(700))
	world := World(t, nil, wide, narrow)
	Near(t, "inside", groundM(world, PlaceIn(centreTile, 0.003, 0.997)), 700, 0)
	Near(t, "two tiles off", groundM(world, PlaceIn(centreTile, 2.1, 0.5)), 100, 0)
	Near(t, "the other way round", groundM(World(t, nil, narrow, wide), centre), 100, 0)
}

func TestASourceFadesOutWithoutACliffOrASeam(t *testing.T) {
	files := Terrain(centre, 12, 1, Level(700))
	delete(files, globe.Address{Z: 12, X: centreTile.X + 1, Y: centreTile.Y + 1}.String()+".png")
	caster := World(t, nil, files).Caster(t.Context())
	for _, across := range []float64{0.5, 1.01, 1.6, 2.4} {
		previousM := math.NaN()
		for along := -2.5; along < 3.5; along += 1.0 / 512 {
			place := PlaceIn(centreTile, along, across)
			heightM := caster.GroundM(place.Lon, place.Lat)
			// The wider margin takes 700 m over 1,024 steps, and is half as steep again in its middle.
			if math.Abs(heightM-previousM) > 4.2 {
				t.Fatalf("a step from %.1f to %.1f m at %.3f, %.2f", previousM, heightM, along, across)
			}
			previousM = heightM
		}
	}
}

func TestPaddedUpperTilesDoNotFlattenTheirSurroundings(t *testing.T) {
	region := Terrain(centre, 12, 0, Level(700))
	maps.Copy(region, Terrain(centre, 7, 0, Level(0)))
	far := Beside(centre, 0, 40000)
	grid, _ := World(t, nil, Terrain(centre, 5, 1, Level(100)), region).Elevation.Grid(t.Context(), TileAt(7, centre))
	Near(t, "the ground beside the region", grid.HeightAt(far.Lon, far.Lat), 100, 0)
	if grid.Final {
		t.Error("a tile above deeper ones is final")
	}
}

func TestMissingUpperTilesAreAveraged(t *testing.T) {
	grid, _ := World(t, nil, Terrain(centre, 12, 1, func(eastM, _ float64) float64 { return 2000 + eastM/10 })).Elevation.Grid(t.Context(), TileAt(9, centre))
	place := Beside(centre, 1000, 0)
	Near(t, "the slope", grid.HeightAt(place.Lon, place.Lat), 2100, 0.05)
}

func TestAMissingTileFallsBackToItsParent(t *testing.T) {
	files := Terrain(centre, 12, 1, Level(700))
	maps.Copy(files, Terrain(centre, 11, 0, Level(650)))
	delete(files, centreTile.String()+".png")
	Near(t, "the ground", groundM(World(t, nil, files), centre), 650, 0)
}

func TestACorruptTileFailsOnlyWhatNeedsIt(t *testing.T) {
	files := Terrain(centre, 12, 2, Level(700))
	corrupt := files[centreTile.String()+".png"]
	corrupt.Data = corrupt.Data[:100]
	world := World(t, nil, files)
	caster := world.Caster(context.Background())
	caster.GroundM(centre.Lon, centre.Lat)
	if err := caster.Err(); err == nil || !strings.Contains(err.Error(), "tile 12/2177/1435 of test is corrupt") {
		t.Errorf("on the tile, the error is %v", err)
	}
	beside := PlaceIn(centreTile, 2.5, 0.5)
	Near(t, "the ground two tiles off", groundM(world, beside), 700, 0)
	above, err := world.Elevation.Grid(t.Context(), TileAt(9, beside))
	if err != nil {
		t.Fatal(err)
	}
	Near(t, "the rendering from afar", above.HeightAt(beside.Lon, beside.Lat), 700, 0.01)
}

func TestTransparentPixelsShowTheSourceBeneath(t *testing.T) {
	file := painted(256, color.RGBA{129, 0, 0, 255}, map[image.Point]color.Color{{10, 20}: color.NRGBA{}, {30, 20}: color.Black})
	world := World(t, nil, Terrain(centre, 8, 0, Level(250)), fstest.MapFS{centreTile.String() + ".png": file})
	Near(t, "under the transparent pixel", groundM(world, PlaceIn(centreTile, 10.5/256, 20.5/256)), 250, 1e-4)
	Near(t, "under the black pixel", groundM(world, PlaceIn(centreTile, 30.5/256, 20.5/256)), 250, 1e-4)
}

func TestAFolderThatIsNotHeightsIsRefusedWithTheCause(t *testing.T) {
	for want, files := range map[string]fstest.MapFS{
		"no z/x/y tiles":      {"readme.txt": {}, "3/1/1.txt": {}},
		"300 × 300":           {"3/1/1.png": painted(300, color.White, nil)},
		"#encoding=terrarium": {"3/1/1.png": painted(256, color.RGBA{40, 90, 200, 255}, nil)},
		"not a z/x/y tile":    {"3/9/1.png": {}},
		"not a PNG":           {"3/1/1.png": {Data: []byte("<html>404</html>")}},
	} {
		if _, err := Heights(files); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
