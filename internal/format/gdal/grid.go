package gdal

import (
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// grid is bands whose cells line up, and so are read as one raster.
type grid struct {
	plane       *plane
	cellFromCRS mgl64.Mat3
	// periodCells is the columns in once round the Earth, or 0.
	periodCells float64
	// A later piece lies over an earlier one.
	pieces []piece
	index  map[*raster]int
}

// piece is a band, and its cells in a grid.
type piece struct {
	*band
	cells image.Rectangle
}

// gridsOf returns the coarsest first.
func gridsOf(bands []*band) (grids []*grid) {
	bandOf := map[*raster]*band{}
	var rasters []*raster
	for _, b := range bands {
		bandOf[b.raster] = b
		rasters = append(rasters, b.raster)
	}
	for _, r := range coarsestFirst(rasters) {
		if !slices.ContainsFunc(grids, func(g *grid) bool { return g.take(bandOf[r]) }) {
			grids = append(grids, newGrid(bandOf[r]))
		}
	}
	return grids
}

func newGrid(first *band) *grid {
	g := &grid{plane: first.crs.plane, cellFromCRS: invert(first.crsFromCell), index: map[*raster]int{}}
	if isNorthUp := g.cellFromCRS[1] == 0; isNorthUp {
		g.periodCells = math.Abs(g.plane.period * g.cellFromCRS[0])
	}
	g.add(first, image.Point{})
	return g
}

func (g *grid) add(b *band, corner image.Point) {
	g.index[b.raster] = len(g.pieces)
	g.pieces = append(g.pieces, piece{b, image.Rect(0, 0, b.Columns, b.Rows).Add(corner)})
}

// take adds a band if its cells line up with the grid's.
func (g *grid) take(b *band) bool {
	const toleranceCells = 0.02
	if b.crs.plane != g.plane {
		return false
	}
	gridFromBand := g.cellFromCRS.Mul3(b.crsFromCell)
	corner := mgl64.Vec2{math.Round(gridFromBand[6]), math.Round(gridFromBand[7])}
	for _, cell := range []mgl64.Vec2{{0, 0}, {float64(b.Columns), 0}, {0, float64(b.Rows)}} {
		if apply(gridFromBand, cell).Sub(corner.Add(cell)).Len() > toleranceCells {
			return false
		}
	}
	g.add(b, image.Pt(int(corner[0]), int(corner[1])))
	return true
}

// piecesOf returns those of some rasters that are the grid's, lowest first.
func (g *grid) piecesOf(rasters []*raster) (pieces []piece) {
	var indices []int
	for _, r := range rasters {
		if i, isOwn := g.index[r]; isOwn {
			indices = append(indices, i)
		}
	}
	slices.Sort(indices)
	for _, i := range indices {
		pieces = append(pieces, g.pieces[i])
	}
	return pieces
}

// near returns the pieces that reach some cells, moved round the Earth where that makes them.
func (g *grid) near(cells image.Rectangle) (found []piece) {
	shifts := []float64{0}
	if g.periodCells != 0 {
		shifts = []float64{-g.periodCells, g.periodCells, 0}
	}
	for _, shift := range shifts {
		for _, p := range g.pieces {
			p.cells = p.cells.Add(image.Pt(int(math.Round(shift)), 0))
			if p.cells.Overlaps(cells) {
				found = append(found, p)
			}
		}
	}
	return found
}

// readHeights returns the rows of some cells, in metres or none.
func readHeights(pieces []piece, cells image.Rectangle) ([]float32, error) {
	heightsM := slices.Repeat([]float32{none}, cells.Dx()*cells.Dy())
	for _, p := range pieces {
		if err := p.layOver(heightsM, cells); err != nil {
			return nil, err
		}
	}
	return heightsM, nil
}

func (p piece) layOver(heightsM []float32, cells image.Rectangle) error {
	reader, err := p.open()
	if err != nil {
		return err
	}
	defer reader.close()
	shared := p.cells.Intersect(cells)
	values := make([]float32, shared.Dx())
	for row := shared.Min.Y; row < shared.Max.Y; row++ {
		if err := reader.read(values, shared.Min.X-p.cells.Min.X, row-p.cells.Min.Y); err != nil {
			return err
		}
		to := heightsM[(row-cells.Min.Y)*cells.Dx()+shared.Min.X-cells.Min.X:]
		for i, value := range values {
			if heightM := p.heightM(value); isOnEarth(heightM) {
				to[i] = float32(heightM)
			}
		}
	}
	return nil
}
