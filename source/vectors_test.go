package source_test

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/paulmach/orb"
	orbmvt "github.com/paulmach/orb/encoding/mvt"
	"github.com/paulmach/orb/geojson"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/format/mvt"
	"gnomon/internal/server/site"
	"gnomon/source"
)

type tags = map[string]any

var seaTile = TileAt(14, atSea)

// block is in the tile's own units, of which it has 4096 a side.
func block(x, y, side float64) orb.Polygon {
	return orb.Polygon{{{x, y}, {x + side, y}, {x + side, y + side}, {x, y + side}, {x, y}}}
}

func unit(x, y float64) globe.Place { return PlaceIn(seaTile, x/4096, y/4096) }

func layer(name string, geometry orb.Geometry, properties tags) *orbmvt.Layer {
	return &orbmvt.Layer{Name: name, Version: 2, Extent: 4096, Features: []*geojson.Feature{{Geometry: geometry, Properties: properties}}}
}

func vectorFolder(t *testing.T, layers ...*orbmvt.Layer) string {
	file, err := orbmvt.MarshalGzipped(layers)
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	write(t, filepath.Join(folder, seaTile.String()+".pbf"), file)
	return folder
}

func surfaceM(data site.Site, place globe.Place) float64 {
	return data.World.Caster(context.Background()).SurfaceM(place.Lon, place.Lat)
}

func TestEachSchemaGivesItsBuildingsAndItsMap(t *testing.T) {
	house, hidden, unknown, street := block(1000, 1000, 50), block(2000, 1000, 50), block(3000, 1000, 50), orb.LineString{{-50, 3000}, {4200, 3000}}
	lake, park := block(100, 2000, 300), block(1000, 2000, 300)
	for name, c := range map[string]struct {
		layers []*orbmvt.Layer
		guessM float64
	}{
		"OpenMapTiles": {[]*orbmvt.Layer{
			layer("building", house, tags{"render_height": 21}), layer("building", hidden, tags{"render_height": 9, "hide_3d": true}), layer("building", unknown, tags{"render_height": 5}),
			layer("water", lake, nil), layer("landcover", park, tags{"class": "grass"}), layer("transportation", street, tags{"class": "primary"}),
		}, 5},
		"Protomaps": {[]*orbmvt.Layer{
			layer("buildings", house, tags{"height": 21.0}), layer("buildings", orb.Point{2025, 1025}, tags{"kind": "address"}), layer("buildings", unknown, nil),
			layer("water", lake, nil), layer("landuse", park, tags{"kind": "park"}), layer("roads", street, tags{"kind": "major_road"}),
		}, 9},
		"Overture": {[]*orbmvt.Layer{
			layer("building_part", house, tags{"height": 21.0}), layer("building", house, tags{"height": 30.0, "has_parts": true}), layer("building", unknown, tags{"num_floors": 4}),
			layer("water", lake, nil), layer("land_use", park, tags{"subtype": "park"}), layer("segment", street, tags{"subtype": "road", "class": "primary"}),
		}, 12},
	} {
		t.Run(name, func(t *testing.T) {
			data := open(t, source.Options{Buildings: []string{vectorFolder(t, c.layers...)}})
			for place, wantM := range map[globe.Place]float64{unit(1025, 1025): 21, unit(1055, 1025): 0, unit(2025, 1025): 0, unit(3025, 1025): c.guessM} {
				Near(t, "the surface", surfaceM(data, place), wantM, 0.01)
			}
			if features := featuresOf(data); len(features) != 2 || features[0].Prism.Guessed != (features[0].Prism.TopM != 21) || features[1].Prism.Guessed != (features[1].Prism.TopM != 21) {
				t.Error("the guess is not marked")
			}
			for _, zoom := range []int{14, 18} {
				water, green, road, bare := overlayAt(t, data, unit(250, 2150), zoom), overlayAt(t, data, unit(1150, 2150), zoom), overlayAt(t, data, unit(2000, 3000), zoom), overlayAt(t, data, unit(2000, 3100), zoom)
				if water.B < water.R+40 || green.G < green.B+30 || road.A < 100 || bare.A != 0 {
					t.Errorf("at zoom %d: water %v, green %v, road %v, and beside it %v", zoom, water, green, road, bare)
				}
			}
		})
	}
}

func TestAFilesBuildingReplacesATilesAndLeavesItsNeighbours(t *testing.T) {
	tiles := vectorFolder(t, layer("building", orb.MultiPolygon{block(1000, 1000, 50), block(2000, 1000, 50), block(4080, 1000, 50)}, tags{"render_height": 40}))
	own := write(t, filepath.Join(t.TempDir(), "own.geojson"), featureAround(unit(1025, 1025), 30, 7))
	data := open(t, source.Options{Buildings: []string{tiles, own}})
	for place, wantM := range map[globe.Place]float64{unit(1025, 1025): 7, unit(2025, 1025): 40, unit(4120, 1025): 40} {
		Near(t, "the surface", surfaceM(data, place), wantM, 0.01)
	}
}

func FuzzAnyVectorTileGivesAnErrorOrCanBePainted(f *testing.F) {
	file, _ := orbmvt.Marshal(orbmvt.Layers{layer("building", block(9, 9, 50), tags{"height": 9}), layer("road", orb.LineString{{0, 0}, {90, 70}}, tags{"class": "street"}), layer("water", block(0, 0, 99), nil)})
	f.Add(file)
	file, _ = orbmvt.Marshal(orbmvt.Layers{layer("building", orb.MultiPolygon{block(-20, 9, 50), block(4076, 9, 50)}, nil)})
	f.Add(file)
	f.Fuzz(func(t *testing.T, data []byte) {
		layers, _ := mvt.Unmarshal(data)
		content, err := layers.Content(seaTile, &mvt.Schema{})
		if err != nil {
			return
		}
		if mvt.Paint(seaTile, []*mvt.Content{content}).Rect.Dx() != 258 {
			t.Error("the image has the wrong size")
		}
		// Each tile around is the same, so that cuts meet.
		for _, quadrant := range content.Quadrants(seaTile) {
			found, _ := mvt.Buildings(quadrant.Address, func(globe.Address) (*mvt.Content, error) { return content, nil })
			for _, building := range found {
				if len(building.Polygons) == 0 || len(building.Polygons[0][0]) < 3 {
					t.Error("a building has no outline")
				}
			}
		}
	})
}
