package scene_test

import (
	"maps"
	"testing"

	"gnomon/globe"
	"gnomon/scene"
)

// A root with an error of 10 m has two children. View 0 tolerates 20 m, view 1 only 5 m, and view 2 likewise but
// without seeing the second child.
func TestRefinementAddsToATileOrReplacesIt(t *testing.T) {
	root, first, second := globe.Address{}, globe.Address{Z: 1}, globe.Address{Z: 1, X: 1}
	tileAt := func(address globe.Address, errorM float64) *scene.Tile {
		bounds := scene.Bounds{GeometricErrorM: errorM, TallestM: float64(address.X)}
		cluster := scene.Cluster{Bounds: scene.Bounds{GeometricErrorM: 100}}
		return &scene.Tile{Link: scene.Link{Address: address, Bounds: bounds}, Clusters: []scene.Cluster{cluster}}
	}
	type masks = map[globe.Address]globe.ViewMask
	for name, c := range map[string]struct {
		refine      scene.Refinement
		childErrorM float64
		loading     bool
		want        masks
	}{
		"add":                              {scene.Add, 8, false, masks{root: 0b111, first: 0b110, second: 0b010}},
		"add small things":                 {scene.Add, 1, false, masks{root: 0b111}},
		"replace":                          {scene.Replace, 1, false, masks{root: 0b001, first: 0b110, second: 0b010}},
		"replace while a child is loading": {scene.Replace, 1, true, masks{root: 0b011, first: 0b100}},
	} {
		tiles := scene.Quadtree{root: tileAt(root, 10), first: tileAt(first, c.childErrorM), second: tileAt(second, c.childErrorM)}
		tiles[root].Refine = c.refine
		tiles[root].Links = []scene.Link{tiles[first].Link, tiles[second].Link}
		if c.loading {
			delete(tiles, second)
		}
		got := masks{}
		traversal := scene.Traversal{
			Select: func(bounds *scene.Bounds, errorM float64, views globe.ViewMask) globe.ViewMask {
				isSecond := bounds.TallestM == 1
				return (views & 0b001).If(errorM > 20) | (views & 0b010).If(errorM > 5) | (views & 0b100).If(errorM > 5 && !isSecond)
			},
			Visit: func(tile *scene.Tile, _ int, views globe.ViewMask) { got[tile.Address] = views },
		}
		traversal.Run(tiles.Tile, 0b111)
		if !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
