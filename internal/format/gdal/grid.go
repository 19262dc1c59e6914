package gdal

import (
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// grid is a set of bands whose cells are aligned, and which are therefore read as one raster.
type grid struct {
	horizontal  *horizontalCRS
	cellFromCRS mgl64.Mat3
	// periodCells is the number of columns in 360° of longitude, or 0 if the grid does not wrap.
	periodCells float64
	// bands are in painting order: a later one covers an earlier one.
	bands []placedBand
}

// placedBand is a band, and the cells that it covers in a grid.
type placedBand struct {
	*band
	cells image.Rectangle
}

// gridsOf groups the bands into grids, the coarsest first.
func gridsOf(bands []*band) (grids gridStack) {
	byResolution := func(a, b *band) int { return coarsestFirst(a.raster, b.raster) }
	for _, b := range slices.SortedStableFunc(slices.Values(bands), byResolution) {
		if !slices.ContainsFunc(grids, func(g *grid) bool { return g.addIfAligned(b) }) {
			grids = append(grids, newGrid(b))
		}
	}
	return grids
}

func newGrid(first *band) *grid {
	g := &grid{horizontal: first.crs.horizontal, cellFromCRS: invert(first.crsFromCell)}
	if g.cellFromCRS[1] == 0 { // it is north-up
		g.periodCells = math.Abs(g.horizontal.period * g.cellFromCRS[0])
	}
	g.bands = []placedBand{{first, first.window()}}
	return g
}

// addIfAligned adds a band if its cells are aligned with the grid's, and reports whether they are.
func (g *grid) addIfAligned(b *band) bool {
	const toleranceCells = 0.02
	if b.crs.horizontal != g.horizontal {
		return false
	}
	gridFromBand := g.cellFromCRS.Mul3(b.crsFromCell)
	corner := mgl64.Vec2{math.Round(gridFromBand[6]), math.Round(gridFromBand[7])}
	for _, cell := range []mgl64.Vec2{{0, 0}, {float64(b.Columns), 0}, {0, float64(b.Rows)}} {
		if apply(gridFromBand, cell).Sub(corner.Add(cell)).Len() > toleranceCells {
			return false
		}
	}
	g.bands = append(g.bands, placedBand{b, b.window().Add(image.Pt(int(corner[0]), int(corner[1])))})
	return true
}

// bandsOver returns the bands that overlap a window of cells, shifted by 360° of longitude where that is needed.
func (g *grid) bandsOver(cells image.Rectangle) (found []placedBand) {
	for _, shift := range slices.Compact([]float64{-g.periodCells, g.periodCells, 0}) { // only 0 if it does not wrap
		for _, p := range g.bands {
			p.cells = p.cells.Add(image.Pt(int(math.Round(shift)), 0))
			if p.cells.Overlaps(cells) {
				found = append(found, p)
			}
		}
	}
	return found
}

// readHeights returns a window of a grid as rows of heights in metres, with NaN for no-data.
func readHeights(bands []placedBand, cells image.Rectangle) ([]float32, error) {
	heightsM := slices.Repeat([]float32{nan}, cells.Dx()*cells.Dy())
	for _, p := range bands {
		if err := p.readInto(heightsM, cells); err != nil {
			return nil, err
		}
	}
	return heightsM, nil
}

// readInto overwrites the heights of a window of the grid wherever the band has data.
func (p placedBand) readInto(heightsM []float32, cells image.Rectangle) error {
	shared := p.cells.Intersect(cells)
	return p.readRows(shared.Sub(p.cells.Min), func(row int, values []float32) error {
		to := heightsM[(p.cells.Min.Y+row-cells.Min.Y)*cells.Dx()+shared.Min.X-cells.Min.X:]
		for i, value := range values {
			if heightM := p.heightM(value); isOnEarth(heightM) {
				to[i] = float32(heightM)
			}
		}
		return nil
	})
}
