package source_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"
	orbmvt "github.com/paulmach/orb/encoding/mvt"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/planar"
	"github.com/paulmach/orb/project"
	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/format/mvt"
	"gnomon/internal/format/xyz"
	"gnomon/internal/server/site"
	"gnomon/internal/tiling"
	"gnomon/raycast"
	"gnomon/scene"
	"gnomon/source"
)

// mapped is a feature in the units of seaTile, which it may reach beyond.
type mapped struct {
	layer      string
	id         any
	polygon    orb.Polygon
	properties tags
}

func building(id any, polygon orb.Polygon, heightM float64) mapped {
	return mapped{"building", id, polygon, tags{"height": heightM}}
}

func rectangle(left, top, right, bottom float64) orb.Polygon {
	return orb.Bound{Min: orb.Point{left, top}, Max: orb.Point{right, bottom}}.ToPolygon()
}

// cutIntoTiles clips features to a tile and those round it, and rounds their corners, as a tiler does.
func cutIntoTiles(origin globe.Address, buffer float64, features ...mapped) fstest.MapFS {
	files := fstest.MapFS{}
	for i := range 9 {
		east, south := i%3-1, i/3-1
		inTile := func(at orb.Point) orb.Point {
			return orb.Point{math.Round(at[0]) - 4096*float64(east), math.Round(at[1]) - 4096*float64(south)}
		}
		var layers orbmvt.Layers
		for _, f := range features {
			piece := clip.Polygon(rectangle(0, 0, 4096, 4096).Bound().Pad(buffer), project.Polygon(f.polygon.Clone(), inTile))
			if len(piece) > 0 && planar.Area(piece) > 0 {
				piece = project.Polygon(piece, func(at orb.Point) orb.Point { return orb.Point{math.Round(at[0]), math.Round(at[1])} })
				layers = append(layers, layer(f.layer, piece, f.properties))
				layers[len(layers)-1].Features[0].ID = f.id
			}
		}
		if layers != nil {
			tile := globe.Address{Z: origin.Z, X: (origin.X + east) % (1 << origin.Z), Y: origin.Y + south}
			data, _ := orbmvt.Marshal(layers)
			files[tile.String()+".pbf"] = &fstest.MapFile{Data: data}
		}
	}
	return files
}

// siteOn stands tiles of buildings on the ground of a world.
func siteOn(t rapid.TB, ground *tiling.World, files fstest.MapFS) site.Site {
	p, err := xyz.OpenFS(files, "")
	if err != nil {
		t.Fatal(err)
	}
	vectors, err := tiling.OpenVectors(context.Background(), p, &mvt.Schema{})
	if err != nil {
		t.Fatal(err)
	}
	world := *ground
	world.Buildings, _ = tiling.NewBuildings(context.Background(), ground.Elevation, nil, vectors) // it has no footprints to fail on
	return site.Site{World: &world}
}

func featuresOf(data site.Site) (features []scene.Feature) {
	data.World.Caster(context.Background()).Walk(func(*globe.Box) bool { return true }, func(o raycast.Obstacle) { features = append(features, *o.Feature) })
	return features
}

// corner is where seaTile meets three others.
var corner = unit(4096, 4096)

// valley is lowest along the edge east of seaTile, so a corner that a cut makes lies lower than any real one.
func valley(eastM, northM float64) float64 { return 200 + 0.2*math.Abs(eastM) + 0.1*northM }

func TestABuildingThatEdgesCutIsOneOnTheBaseOfItsOwnCorners(t *testing.T) {
	ground := World(t, nil, Terrain(corner, 14, 1, valley))
	courtyard := rectangle(-40, -20, 40, 20)[0]
	courtyard.Reverse()
	plans := []orb.Polygon{
		rectangle(-150, -30, 150, 30),
		{rectangle(-100, -60, 100, 60)[0], courtyard},
		{{{-100, -60}, {100, -60}, {100, -30}, {-70, -30}, {-70, 30}, {100, 30}, {100, 60}, {-100, 60}, {-100, -60}}},
	}
	Check(t, func(t *rapid.T) {
		turn := mgl64.Rotate2D(rapid.SampledFrom([]float64{0, 0.3, 0.8, 1.5, 2.6, math.Pi}).Draw(t, "turn"))
		middle := mgl64.Vec2{4096 + Between(t, "east", -130, 130), 4096 + Between(t, "south", -130, 130)}
		polygon := project.Polygon(rapid.SampledFrom(plans).Draw(t, "plan").Clone(), func(at orb.Point) orb.Point {
			placed := turn.Mul2x1(mgl64.Vec2(at)).Add(middle)
			return orb.Point{math.Round(placed[0]), math.Round(placed[1])}
		})
		buffer := rapid.SampledFrom([]float64{0, 1, 8, 64, 4000}).Draw(t, "buffer")
		id := rapid.SampledFrom([]any{nil, 7}).Draw(t, "id")
		data := siteOn(t, ground, cutIntoTiles(seaTile, buffer, building(id, polygon, 20)))

		// Whichever corner is asked about first.
		first := polygon[0][rapid.IntRange(0, 3).Draw(t, "first")]
		surfaceM(data, unit(first[0], first[1]))
		features := featuresOf(data)
		if len(features) != 1 {
			t.Fatalf("there are %d buildings", len(features))
		}
		baseM := math.Inf(1)
		for _, at := range polygon[0] {
			baseM = min(baseM, surfaceM(site.Site{World: ground}, unit(at[0], at[1])))
		}
		Near(t, "the base", features[0].Prism.Base.Height, baseM, 0.2)
		Near(t, "the length of the walls", wallsM(features[0].Prism.Polygons), planar.Length(polygon)*seaTile.WidthM()/4096, 4)
	})
}

func wallsM(polygons []scene.Polygon) (lengthM float64) {
	for _, ring := range slices.Concat(polygons...) {
		for i := range ring {
			lengthM += ring[(i+1)%len(ring)].Sub(ring[i]).Len()
		}
	}
	return lengthM
}

func TestNeighboursThatOnlyTouchStayApart(t *testing.T) {
	ground := World(t, nil)
	terrace := []mapped{
		building(nil, rectangle(4000, 100, 4200, 120), 10),
		building(nil, rectangle(4000, 120, 4200, 140), 10),
		building(nil, rectangle(4000, 140, 4200, 160), 10),
	}
	westward, eastward := rectangle(4000, 100, 4096, 120), rectangle(4096, 100, 4200, 120)
	for name, c := range map[string]struct {
		buffer   float64
		features []mapped
	}{
		"a terrace across the edge":        {64, terrace},
		"the same with no buffer":          {0, terrace},
		"a party wall on the edge":         {64, []mapped{building(nil, westward, 10), building(nil, eastward, 10)}},
		"the same with ids and no buffer":  {0, []mapped{building(1, westward, 10), building(2, eastward, 10)}},
		"the same with heights and no ids": {0, []mapped{building(nil, westward, 10), building(nil, eastward, 11)}},
	} {
		features := featuresOf(siteOn(t, ground, cutIntoTiles(seaTile, c.buffer, c.features...)))
		if len(features) != len(c.features) {
			t.Errorf("%s has %d buildings, not %d", name, len(features), len(c.features))
		}
	}
}

func TestABuildingIsOneAcrossTheAntimeridian(t *testing.T) {
	last := globe.Address{Z: 14, X: 1<<14 - 1, Y: 8192}
	features := featuresOf(siteOn(t, World(t, nil), cutIntoTiles(last, 8, building(nil, rectangle(4000, 100, 4200, 120), 10))))
	if len(features) != 1 {
		t.Fatalf("there are %d buildings", len(features))
	}
	Near(t, "the length of the walls", wallsM(features[0].Prism.Polygons), 440*last.WidthM()/4096, 1)
}

func TestAnEditInOneTileTakesTheWholeBuilding(t *testing.T) {
	files := cutIntoTiles(seaTile, 8, building(nil, rectangle(3500, 4000, 4700, 4200), 10))
	data := siteOn(t, World(t, nil), files)
	for _, at := range []globe.Place{unit(3510, 4010), unit(4690, 4010), unit(3510, 4190), unit(4690, 4190)} {
		proposal := scene.Proposal{Edits: []scene.Edit{{Lon: at.Lon, Lat: at.Lat}}}
		edited := proposal.Apply(scene.Site{Tiles: func(address globe.Address) *scene.Tile {
			tile, _ := data.World.Buildings.Tile(t.Context(), address) // then the count is wrong
			return tile
		}}, nil).Edited.Clusters
		if len(edited) != 1 {
			t.Fatalf("an edit at %v takes %d buildings", at, len(edited))
		}
		Near(t, "the length of the walls", wallsM(edited[0].Features[0].Prism.Polygons), 2800*seaTile.WidthM()/4096, 5)
	}
}

func TestRoofsOnASlope(t *testing.T) {
	ground := World(t, nil, Terrain(corner, 14, 2, func(eastM, _ float64) float64 { return 200 + 0.01*eastM }))
	groundM := func(x float64) float64 { return surfaceM(site.Site{World: ground}, unit(x, 110)) }

	// This is too long for one tile to hold.
	data := siteOn(t, ground, cutIntoTiles(seaTile, 8, building(nil, rectangle(2000, 100, 6000, 120), 50)))
	for _, x := range []float64{2010, 5990} {
		Near(t, "the roof of a very long building", surfaceM(data, unit(x, 110)), groundM(2000)+50, 0.3)
	}

	merged, _ := orbmvt.Marshal(orbmvt.Layers{
		layer("building", orb.MultiPolygon{block(100, 100, 20), block(3000, 100, 20)}, tags{"render_height": 9}),
	})
	data = siteOn(t, ground, fstest.MapFS{seaTile.String() + ".pbf": {Data: merged}})
	for _, x := range []float64{100, 3000} {
		Near(t, "the roof of one of a feature's polygons", surfaceM(data, unit(x+10, 110)), groundM(x)+9, 0.05)
	}
}

func TestPartsReplaceTheOutlineThatTheyCoverAcrossAnEdge(t *testing.T) {
	outline, podium, tower := rectangle(3900, 100, 4200, 200), rectangle(3900, 100, 4150, 200), rectangle(4150, 100, 4200, 200)
	for name, c := range map[string]struct {
		features []mapped
		podiumM  float64
	}{
		"Protomaps": {[]mapped{
			{"buildings", 1, outline, tags{"kind": "building", "height": 60.0}},
			{"buildings", 2, podium, tags{"kind": "building_part", "height": 10.0}},
			{"buildings", 3, tower, tags{"kind": "building_part", "height": 80.0}},
			{"buildings", 4, podium, tags{"kind": "building", "layer": -1, "height": 30.0}},
		}, 10},
		"Overture": {[]mapped{
			{"building", nil, outline, tags{"has_parts": true, "height": 60.0}},
			{"building_part", nil, podium, tags{"height": 10.0}},
			{"building_part", nil, tower, tags{"height": 80.0}},
			{"building", nil, podium, tags{"is_underground": true, "height": 30.0}},
		}, 10},
		"Overture, with only a mast": {[]mapped{
			{"building", nil, outline, tags{"has_parts": true, "height": 60.0}},
			{"building_part", nil, tower, tags{"height": 80.0}},
		}, 60},
	} {
		data := siteOn(t, World(t, nil), cutIntoTiles(seaTile, 8, c.features...))
		for x, wantM := range map[float64]float64{3950: c.podiumM, 4120: c.podiumM, 4175: 80} {
			Near(t, name, surfaceM(data, unit(x, 150)), wantM, 0.01)
		}
	}
}

func TestTilesTakeTheOptionsOfFootprintsAndAskForThem(t *testing.T) {
	house := block(1000, 1000, 50)
	usual := vectorFolder(t, layer("building", house, tags{"height": 40.0, "storeys": 4}))
	bare := vectorFolder(t, layer("building", house, tags{"name": "Town Hall"}))
	oddColumn := vectorFolder(t, layer("building", house, tags{"hoehe": 21.5}))
	oddLayer := vectorFolder(t, layer("pand", house, tags{"height": 21.5}), layer("water", block(0, 0, 99), nil))
	for given, wantM := range map[string]float64{
		usual + "#unit=ft": 12.192, usual + "#levels=storeys&height=height": 40, usual + "#heights=sea-level&offset=-5": 35,
		bare: 9, bare + "#guess=14": 14, oddColumn + "#height=hoehe": 21.5, oddLayer + "#layer=pand": 21.5,
	} {
		Near(t, given, surfaceM(open(t, source.Options{Buildings: []string{given}}), unit(1025, 1025)), wantM, 0.01)
	}
	for given, want := range map[string]string{
		oddColumn: `"hoehe"`, oddLayer: `#layer=NAME for one of "pand"`, oddLayer + "#layer=pond": `"pand"`,
		usual + "#height=hoehe": `no column "hoehe"`, usual + "#layer=pand": `"building"`, usual + "#heights=ellipsoid": "offset=",
	} {
		_, err := source.Open(t.Context(), source.Options{Buildings: []string{given}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", given, err)
		}
	}
}

func TestACrowdedTileIsRefusedAndADenseOneIsNot(t *testing.T) {
	many := func(count int, at func(i int) orb.Polygon) (polygons orb.MultiPolygon) {
		for i := range count {
			polygons = append(polygons, at(i))
		}
		return polygons
	}
	stacked := func(int) orb.Polygon { return block(1000, 1000, 50) }
	zigzag := func(corners int) (line orb.LineString) {
		for i := range corners {
			line = append(line, orb.Point{float64(i % 2), float64(i % 4000)})
		}
		return line
	}
	features := layer("poi", orb.Point{}, nil)
	features.Features = slices.Repeat([]*geojson.Feature{{Geometry: orb.Point{}}}, 300_001)
	for want, crowd := range map[string]*orbmvt.Layer{
		"rings and lines":      layer("water", many(400_001, stacked), nil),
		"2500000 corners":      layer("road", zigzag(2_500_001), nil),
		"features":             features,
		"on top of each other": layer("building", many(5000, stacked), nil),
		"10000 corners":        layer("building", orb.Polygon{append(orb.Ring(zigzag(10_500)), orb.Point{90, 0}, orb.Point{})}, nil),
		"<nil>":                layer("building", many(100_000, func(i int) orb.Polygon { return block(float64(i%320*12), float64(i/320*12), 9) }), nil),
	} {
		data, _ := orbmvt.Marshal(orbmvt.Layers{crowd})
		layers, err := mvt.Unmarshal(data)
		if err == nil {
			_, err = layers.Content(seaTile, &mvt.Schema{})
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q is not in %v", want, err)
		}
	}
}
