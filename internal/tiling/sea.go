package tiling

import (
	"context"
	"slices"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/tiling/coast"
)

const (
	seaCacheBytes = 8 << 20
	// The sea is classified at this zoom, whose pixels of 10 to 20 m still show a dike, with this border around each
	// tile.
	seaZoom     = 13
	seaBorderPx = tilePx / 2
	// No polder is below the first of these, and no lake's floor below the second.
	lowestPolderM = -8
	lowestInlandM = -1200
	// Offshore, an area that nowhere rises above this is the tide, waves, or a bank that they cover.
	maxTideM = 1.5
)

// zoneFinder caches its last answer, since neighbouring pixels mostly share a cell of the coastline mask.
type zoneFinder struct {
	cell  coast.Cell
	zone  coast.Zone
	known bool
}

func (f *zoneFinder) at(lon, lat float64) coast.Zone {
	cell := coast.CellAt(lon, lat)
	if !f.known || cell != f.cell {
		*f = zoneFinder{cell, cell.Zone(), true}
	}
	return f.zone
}

// withSea is a pixelsFunc that replaces the sea floor with sea level, and keeps land that is below sea level.
func (s *HeightSource) withSea(ctx context.Context, tile globe.Address) ([]float32, error) {
	heightsM, err := s.aboveSea(ctx, tile)
	tideM := float32(0)
	if tile.Z > terrain.CoarseZoom {
		tideM = maxTideM
	}
	mayBeSea := func(heightM float32) bool { return heightM < tideM && heightM != 0 }
	first := 0
	for first < len(heightsM) && !mayBeSea(heightsM[first]) {
		first++
	}
	if first == len(heightsM) {
		return heightsM, err
	}
	heightsM = slices.Clone(heightsM)
	lons, lats := pixelsOf(tile).centres()
	var zones zoneFinder
	var sea *seaMask
	for i, heightM := range heightsM {
		if !mayBeSea(heightM) {
			continue
		}
		zone := zones.at(lons[i%tilePx], lats[i/tilePx])
		inDoubt := heightM < 0 && zone.IsCoastal() || heightM > 0 && zone == coast.Offshore
		if inDoubt && sea == nil {
			sea, err = s.sea(ctx, tile.Ancestor(min(tile.Z, seaZoom)))
			if err != nil {
				return nil, err
			}
		}
		switch {
		case zone == coast.Inland && heightM < lowestInlandM:
			heightsM[i] = noData
		case zone == coast.Offshore && (heightM < 0 || !sea.hasLand),
			zone.IsCoastal() && heightM < 0 && sea.touches(tile, i%tilePx, i/tilePx):
			heightsM[i] = 0
		}
	}
	return heightsM, nil
}

// seaMask marks the pixels round a tile that are under the sea.
type seaMask struct {
	pixelSquare
	isSea []bool
	// hasLand says that something stands clear of the tide, such as an island too small for the coastline.
	hasLand bool
}

func (m *seaMask) bytes() int { return len(m.isSea) }

// touches reports whether a tile's pixel is sea. For a tile deeper than the mask a neighbouring pixel counts too, since
// downsampling has moved the shore.
func (m *seaMask) touches(tile globe.Address, column, row int) bool {
	deeper := tile.Z - m.zoom
	x := (tile.X*tilePx+column)>>deeper - m.left
	y := (tile.Y*tilePx+row)>>deeper - m.top
	reach := min(deeper, 1)
	for dy := -reach; dy <= reach; dy++ {
		if slices.Contains(m.isSea[(y+dy)*m.side+x-reach:][:2*reach+1], true) {
			return true
		}
	}
	return false
}

// findSea classifies each connected basin below sea level as a whole, by a vote of its pixels. The coastline is too
// coarse to classify a single pixel.
func (s *HeightSource) findSea(ctx context.Context, tile globe.Address) (*seaMask, error) {
	w := newWindow(tile, tile.Z, seaBorderPx)
	if err := w.read(ctx, s.aboveSea); err != nil {
		return nil, err
	}
	lons, lats := w.centres()
	mask := &seaMask{w.pixelSquare, make([]bool, len(w.weights)), slices.Max(w.weightedM) >= maxTideM}
	seen := make([]bool, len(w.weights))
	var zones zoneFinder
	for start := range seen {
		if seen[start] || w.weightedM[start] >= 0 {
			continue
		}
		basin, isOpen := w.floodFill(start, seen)
		slices.Sort(basin) // in row order, the zone finder's last answer is mostly reused
		votes := 0
		for _, pixel := range basin {
			zone := zones.at(lons[pixel%w.side], lats[pixel/w.side])
			// A pit is as deep as the sea, but has a rim all round.
			if zone.IsSea() || zone.IsCoastal() && isOpen && w.weightedM[pixel] < lowestPolderM {
				votes++
			}
		}
		for _, pixel := range basin {
			mask.isSea[pixel] = 2*votes > len(basin)
		}
	}
	return mask, nil
}

// floodFill returns the pixels below sea level that are connected to one, and whether they reach the edge of the window
// or of the data.
func (w *window) floodFill(start int, seen []bool) (basin []int, isOpen bool) {
	basin = []int{start}
	seen[start] = true
	for next := 0; next < len(basin); next++ {
		for _, step := range [...][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
			x, y := basin[next]%w.side+step[0], basin[next]/w.side+step[1]
			beside := y*w.side + x
			switch {
			case min(x, y) < 0 || max(x, y) >= w.side || w.weights[beside] == 0:
				isOpen = true
			case !seen[beside] && w.weightedM[beside] < 0:
				seen[beside] = true
				basin = append(basin, beside)
			}
		}
	}
	return basin, isOpen
}
