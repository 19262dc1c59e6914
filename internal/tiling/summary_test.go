package tiling_test

import (
	"io/fs"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"gnomon/globe"
	"gnomon/internal/demo"
	. "gnomon/internal/fixture"
	"gnomon/internal/format/xyz"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/pyramid"
	"gnomon/scene"
)

// countingFS counts the tiles that are opened in it.
type countingFS struct {
	fstest.MapFS
	opened atomic.Int32
}

func (c *countingFS) Open(name string) (fs.File, error) {
	if c.MapFS[name] != nil {
		c.opened.Add(1)
	}
	return c.MapFS.Open(name)
}

// counted opens a square of level tiles of zoom 16, with no upper zooms.
func counted(t *testing.T, first globe.Address, side int) (*tiling.Elevation, *countingFS) {
	tile, _ := tiling.EncodeTerrarium(func(int, int) float64 { return 700 }) // a buffer takes every write
	files := &countingFS{MapFS: fstest.MapFS{}}
	for i := range side * side {
		address := globe.Address{Z: first.Z, X: first.X + i%side, Y: first.Y + i/side}
		files.MapFS[address.String()+".png"] = &fstest.MapFile{Data: tile}
	}
	p, err := xyz.OpenKnown(files)
	if err != nil {
		t.Fatal(err)
	}
	source, err := tiling.OpenHeights(t.Context(), p, tiling.HeightOptions{})
	if err != nil {
		t.Fatal(err)
	}
	files.opened.Store(0)
	return tiling.NewElevation(nil, source), files
}

var alpineTile = globe.Address{Z: 16, X: 34656, Y: 23056}

func TestASummaryHasItsGridsFlagsAndBoundsItsOccluder(t *testing.T) {
	middle := PlaceIn(alpineTile, 0.5, 0.5)
	hills := func(eastM, northM float64) float64 { return 1500 + rough(eastM, northM) + eastM/5 }
	earth, earthErr := demo.Heights(t.Context(), "earth")
	coarse, coarseErr := Heights(Terrain(middle, 12, 0, hills))
	fine, err := Heights(Terrain(middle, 15, 1, hills))
	if earthErr != nil || coarseErr != nil || err != nil {
		t.Fatal(earthErr, coarseErr, err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, elevation := range []*tiling.Elevation{
		tiling.NewElevation(earth, coarse, fine), tiling.NewElevation(nil, fine, coarse),
	} {
		for range 40 {
			tile := TileAt(4+random.IntN(14), middle)
			tile.X += random.IntN(5) - 2
			tile.Y += random.IntN(5) - 2
			highM, final, worldwide, err := elevation.Summary(t.Context(), tile)
			grid, gridErr := elevation.Grid(t.Context(), tile)
			if err != nil || gridErr != nil {
				t.Fatal(err, gridErr)
			}
			wantM := float64(slices.Max(grid.Occluder().HeightsM))
			if final != grid.Final || worldwide != grid.Worldwide || highM < wantM {
				t.Fatalf("%s: %g m, final %t, worldwide %t; its grid has %g m, %t, %t",
					tile, highM, final, worldwide, wantM, grid.Final, grid.Worldwide)
			}
		}
	}
}

func TestARayDescendsToATileWithoutReadingThoseAboveIt(t *testing.T) {
	elevation, files := counted(t, alpineTile, 5)
	tile := globe.Address{Z: alpineTile.Z, X: alpineTile.X + 2, Y: alpineTile.Y + 2}
	var highM float64
	for zoom := range tile.Z + 1 {
		highM, _, _, _ = elevation.Summary(t.Context(), tile.Ancestor(zoom))
	}
	Near(t, "the bound", highM, 700, 0.1)
	Near(t, "the tiles that are read", float64(files.opened.Load()), 9, 0)
}

func TestUpperTilesAreMadeFromEachFileOnce(t *testing.T) {
	const side = 16 // more tiles than the caches hold
	elevation, files := counted(t, alpineTile, side)
	for zoom := alpineTile.Z - 2; zoom >= 0; zoom-- {
		if _, err := elevation.Grid(t.Context(), alpineTile.Ancestor(zoom)); err != nil {
			t.Fatal(err)
		}
	}
	Near(t, "the tiles that are read", float64(files.opened.Load()), side*side, 0)
}

func TestLazyBuildingsAreReadOnlyForARayThatComesNear(t *testing.T) {
	place := PlaceIn(alpineTile, 0.5, 0.5)
	world := World(t, nil)
	reads := 0
	world.Buildings = tiling.LazyBuildings(world.Elevation, alpineTile.Ancestor(11), func() []scene.Footprint {
		reads++
		return []scene.Footprint{Tower(place, 20, 50)}
	})
	caster := world.Caster(t.Context())
	if heightM := caster.SurfaceM(place.Lon+1, place.Lat); heightM != 0 || reads != 0 {
		t.Errorf("far off, the surface is at %g m after %d reads", heightM, reads)
	}
	if heightM := caster.SurfaceM(place.Lon, place.Lat); math.Abs(heightM-50) > 0.01 || reads != 1 {
		t.Errorf("the roof is at %g m after %d reads", heightM, reads)
	}
}

func TestStoredCeilingsSpareEveryTileFromBeingRead(t *testing.T) {
	files := &countingFS{MapFS: Terrain(PlaceIn(alpineTile, 0.5, 0.5), alpineTile.Z, 1, Level(700))}
	p, err := xyz.OpenKnown(files)
	if err != nil {
		t.Fatal(err)
	}
	// The middle tile's grid samples the third column of its eastern neighbour, but not the fourth.
	heightsM := slices.Repeat([]float32{700}, globe.TileCells*globe.TileCells)
	heightsM[100*globe.TileCells+2] = 710
	heightsM[100*globe.TileCells+3] = 720
	stored := map[uint64]*pyramid.Ceilings{}
	for _, tile := range p.Deepest {
		stored[tile.Key()] = pyramid.CeilingsOf(heightsM)
	}
	stored[alpineTile.Key()] = pyramid.CeilingsOf(slices.Repeat([]float32{700}, len(heightsM)))
	p.Ceilings, _ = pyramid.DecodeCeilings(pyramid.EncodeCeilings(stored)) // without them, tiles are read
	source, err := tiling.OpenHeights(t.Context(), p, tiling.HeightOptions{})
	if err != nil {
		t.Fatal(err)
	}
	files.opened.Store(0)
	highM, final, _, err := tiling.NewElevation(nil, source).Summary(t.Context(), alpineTile)
	if math.Abs(highM-710) > 0.1 || !final || err != nil || files.opened.Load() > 0 {
		t.Errorf("%g m, final %t, after %d reads (%v)", highM, final, files.opened.Load(), err)
	}
}
