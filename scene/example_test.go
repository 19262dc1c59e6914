package scene_test

import (
	"fmt"

	"gnomon/globe"
	"gnomon/scene"
)

// A proposal pulls down the data's one building, and plants a tree in its place.
func ExampleProposal_Apply() {
	outline := scene.Outline{{11, 47}, {11.0002, 47}, {11.0002, 47.0001}, {11, 47.0001}}
	barn := scene.Footprint{Name: "barn", Polygons: []scene.Polygon{{outline}}, HeightM: 8}
	feature := scene.Extrude(barn, func(_, _ float64) float64 { return 600 })
	data := scene.NewQuadtree(globe.Address{}, []scene.Feature{feature})

	proposal := scene.Proposal{
		Edits: []scene.Edit{{Lon: 11.0001, Lat: 47.00005, Hidden: true}},
		Trees: []scene.Tree{{Name: "lime", Lon: 11.0001, Lat: 47.00005, HeightM: 12, WidthM: 7}},
	}
	site := scene.Site{Tiles: data.Tile, GroundM: func(_, _ float64) (float64, bool) { return 600, true }}
	applied := proposal.Apply(site, nil)

	for _, phase := range []scene.Phase{scene.Before, scene.After} {
		everything := scene.Traversal{
			Phase:  phase,
			Select: func(_ *scene.Bounds, _ float64, views globe.ViewMask) globe.ViewMask { return views },
			Visit: func(tile *scene.Tile, cluster int, _ globe.ViewMask) {
				fmt.Println(tile.Clusters[cluster].Features[0].Name)
			},
		}
		for _, tiles := range applied.Tilesets(data.Tile) {
			everything.Run(tiles, 1)
		}
	}
	// Output:
	// barn
	// lime
}
