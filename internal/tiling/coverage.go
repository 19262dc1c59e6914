package tiling

import "gnomon/globe"

// maxZoomsAbove is how many zooms up one of the deepest tiles still fills a whole pixel.
const maxZoomsAbove = 8

// coverage is the area of a source's deepest tiles.
type coverage struct {
	zoom int
	// holds has those tiles and their ancestors. reaches also has the ring of tiles around them, since the border of a
	// height grid extends over its neighbours.
	holds, reaches map[globe.Address]bool
}

func newCoverage(deepest []globe.Address) coverage {
	c := coverage{zoom: deepest[0].Z, holds: map[globe.Address]bool{}, reaches: map[globe.Address]bool{}}
	for _, tile := range deepest {
		addWithAncestors(c.holds, tile)
	}
	var holes []globe.Address
	for _, tile := range deepest {
		for i := range 9 {
			east, south := i%3-1, i/3-1
			beside := neighbour(tile, east, south)
			if beside.Valid() {
				addWithAncestors(c.reaches, beside)
				// A gap of one tile in a row or column is a lost file, not an edge.
				if east*south == 0 && !c.holds[beside] && c.holds[neighbour(beside, east, south)] {
					holes = append(holes, beside)
				}
			}
		}
	}
	for _, hole := range holes {
		addWithAncestors(c.holds, hole)
	}
	return c
}

func addWithAncestors(set map[globe.Address]bool, tile globe.Address) {
	for zoom := tile.Z; zoom >= 0 && !set[tile.Ancestor(zoom)]; zoom-- {
		set[tile.Ancestor(zoom)] = true
	}
}

// neighbour wraps around the antimeridian. Past a pole the result is not valid.
func neighbour(tile globe.Address, east, south int) globe.Address {
	return globe.Address{Z: tile.Z, X: (tile.X + east) & (1<<tile.Z - 1), Y: tile.Y + south}
}

// touches reports whether the source affects the grid of a tile.
func (c *coverage) touches(tile globe.Address) bool {
	return c.reaches[tile.Ancestor(min(tile.Z, c.zoom))]
}
