package globe

import (
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"
)

// GridSide is the number of samples along a height grid's side: the tile's own,
// and a border that lets tiles meet and share their slopes.
const GridSide = TileCells + 3

// CoarseZoom is the deepest of the coarse globe, whose cells are kilometres wide.
const CoarseZoom = 4

// SurveyedBytes is the length of a grid's Surveyed.
const SurveyedBytes = (GridSide*GridSide + 7) / 8

// HeightGrid is the ground of one tile, bilinear between its samples.
type HeightGrid struct {
	Address Address
	// Final says that deeper tiles would add nothing.
	Final bool
	// Centred puts the samples at pixel centres, as sources have them. Otherwise
	// they sit at pixel corners, which repeats any coarser source exactly.
	Centred bool
	// Enlarged is how many zooms deeper the tile is than its most detailed source.
	Enlarged uint8
	// Worldwide says that deeper tiles hold only what a source of the whole Earth adds.
	Worldwide bool
	// Coarse says that some of the ground is only the coarse globe, or a slope made up to meet it.
	// Unless all is, Surveyed has a bit for each sample, set where it is not.
	Coarse   bool
	Surveyed []byte
	// HeightsM holds rows from the north. Row and column 1 are the tile's first.
	HeightsM []float32

	// blocks is nil until the grid is surveyed.
	blocks *[blocksAcross * blocksAcross]Relief
}

// GridBytes is the memory that one grid holds.
const GridBytes = 4*GridSide*GridSide + blocksAcross*blocksAcross*int(unsafe.Sizeof(Relief{}))

// NewHeightGrid returns a grid at sea level.
func NewHeightGrid(address Address) *HeightGrid {
	return &HeightGrid{Address: address, HeightsM: make([]float32, GridSide*GridSide)}
}

// LevelGrid returns a final grid of one height.
func LevelGrid(address Address, heightM float64) *HeightGrid {
	grid := NewHeightGrid(address)
	grid.Final = true
	for i := range grid.HeightsM {
		grid.HeightsM[i] = float32(heightM)
	}
	return grid
}

// Index turns a fraction of the tile's side into a fractional column or row.
func (g *HeightGrid) Index(fraction float64) float64 {
	if g.Centred {
		return fraction*TileCells + 0.5
	}
	return fraction*TileCells + 1
}

// Cell returns the four heights around the cell east and south of a sample.
func (g *HeightGrid) Cell(column, row int) (northWest, northEast, southWest, southEast float64) {
	heights := g.HeightsM[row*GridSide+column:]
	return float64(heights[0]), float64(heights[1]), float64(heights[GridSide]), float64(heights[GridSide+1])
}

// Sample returns the ground's height at a fractional column and row.
func (g *HeightGrid) Sample(column, row float64) float64 {
	i, j := min(max(int(column), 0), GridSide-2), min(max(int(row), 0), GridSide-2)
	northWest, northEast, southWest, southEast := g.Cell(i, j)
	u, v := column-float64(i), row-float64(j)
	return (northWest+(northEast-northWest)*u)*(1-v) + (southWest+(southEast-southWest)*u)*v
}

// Locate returns the fractional column and row under a place.
func (g *HeightGrid) Locate(lon, lat float64) (column, row float64) {
	x, y := MercatorOf(lon, lat)
	u, v := g.Address.Fraction(x, y)
	if count := float64(int(1) << g.Address.Z); count > 1 {
		u -= count * math.Round((u-0.5)/count) // the near way round the antimeridian
	}
	return g.Index(u), g.Index(v)
}

// HeightAt returns the ground's height at a place on or just beside the tile.
func (g *HeightGrid) HeightAt(lon, lat float64) float64 {
	column, row := g.Locate(lon, lat)
	return g.Sample(mgl64.Clamp(column, 0, GridSide-1), mgl64.Clamp(row, 0, GridSide-1))
}

// CoarseAt reports whether the sample nearest to a place on the tile is coarse.
func (g *HeightGrid) CoarseAt(lon, lat float64) bool {
	if g.Surveyed == nil {
		return g.Coarse
	}
	column, row := g.Locate(lon, lat)
	sample := int(mgl64.Clamp(row+0.5, 0, GridSide-1))*GridSide + int(mgl64.Clamp(column+0.5, 0, GridSide-1))
	return g.Surveyed[sample/8]>>(sample%8)&1 == 0
}
