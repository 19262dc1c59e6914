package terrain

import (
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// GridSide is the number of samples along a height grid's side: the tile's own,
// and a border that lets tiles meet and share their slopes.
const GridSide = globe.TileCells + 3

// CoarseZoom is the deepest zoom of the built-in globe, whose cells are kilometres wide.
const CoarseZoom = 4

// Provenance says what kind of data a height comes from.
type Provenance uint8

const (
	// Surveyed ground comes from one of the user's sources.
	Surveyed Provenance = iota
	// SurfaceModel ground comes from a source too, but is known to have trees and buildings blurred into it.
	SurfaceModel
	// Coarse ground is only the built-in globe, or the feathered margin that joins a source to it.
	Coarse
)

// HeightGrid is the ground of one tile, bilinear between its samples.
type HeightGrid struct {
	Address globe.Address
	// Final says that deeper tiles would add nothing.
	Final bool
	// Centred puts the samples at pixel centres, as sources have them. Otherwise
	// they sit at pixel corners, which repeats any coarser source exactly.
	Centred bool
	// Enlarged is how many zooms deeper the tile is than its most detailed source.
	Enlarged uint8
	// Worldwide says that deeper tiles hold only what a source of the whole Earth adds.
	Worldwide bool
	// Provenance is that of all samples, unless Provenances has one for each.
	Provenance  Provenance
	Provenances []Provenance
	// HeightsM holds rows from the north. Row and column 1 are the tile's first.
	HeightsM []float32
	// Covers has that of the cell east and south of each sample. It is nil unless the grid shows buildings.
	Covers []Cover

	// occluder is nil where all of the ground casts as it is drawn.
	occluder   *HeightGrid
	isOccluder bool
	// blocks has the statistics of 8 × 8 squares of the grid. It is nil until the grid is measured.
	blocks *[blocksAcross * blocksAcross]Relief
}

// GridBytes is the memory that a plain grid holds.
const GridBytes = 4*GridSide*GridSide + blocksAcross*blocksAcross*int(unsafe.Sizeof(Relief{}))

// Bytes returns the memory that the grid holds.
func (g *HeightGrid) Bytes() int {
	if g.occluder != nil {
		return 2*GridBytes + len(g.Provenances) + len(g.Covers)
	}
	return GridBytes + len(g.Provenances) + len(g.Covers)
}

// Occluder returns the ground that casts shadows. It leaves out the feathered margins that hide
// a source's edge, so it is nowhere higher than the grid. Most grids are their own occluder.
func (g *HeightGrid) Occluder() *HeightGrid {
	if g.occluder == nil {
		return g
	}
	return g.occluder
}

// IsOccluder reports whether the grid is the Occluder of another grid.
func (g *HeightGrid) IsOccluder() bool { return g.isOccluder }

// SetOccluder sets the heights of the ground that casts shadows.
func (g *HeightGrid) SetOccluder(heightsM []float32) {
	g.occluder = &HeightGrid{Address: g.Address, Final: g.Final, Centred: g.Centred, HeightsM: heightsM, isOccluder: true}
}

// NewHeightGrid returns a grid at sea level.
func NewHeightGrid(address globe.Address) *HeightGrid {
	return &HeightGrid{Address: address, HeightsM: make([]float32, GridSide*GridSide)}
}

// LevelGrid returns a final grid of one height.
func LevelGrid(address globe.Address, heightM float64) *HeightGrid {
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
		return fraction*globe.TileCells + 0.5
	}
	return fraction*globe.TileCells + 1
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
	x, y := globe.MercatorOf(lon, lat)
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

// ProvenanceAt returns the provenance of the sample nearest to a place on the tile.
func (g *HeightGrid) ProvenanceAt(lon, lat float64) Provenance {
	if g.Provenances == nil {
		return g.Provenance
	}
	column, row := g.Locate(lon, lat)
	return g.Provenances[int(mgl64.Clamp(row+0.5, 0, GridSide-1))*GridSide+int(mgl64.Clamp(column+0.5, 0, GridSide-1))]
}
