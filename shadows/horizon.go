package shadows

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
)

const (
	// A horizon is interpolated between columns, so they may be wider than the texels of a depth map.
	columnPx = 2
	// Ground has so little shape within a cell that narrower columns would show nothing more.
	minColumnCells = 1.0 / 32
	// A receiver misses the ridges in its own row, which matters once rows are long both on screen and on the grid.
	rowPx, rowCells = 4, 0.5
	// A view may ask for detail far under a pixel, but a horizon is smooth at that scale.
	minDetailPx = 1.0 / 3
	// maxFarRows is a little more than the cells on a patch's diagonal.
	maxFarRows = 192
	// A sweep takes the ground as seen from straight above the eye. That holds out to this share of a parallel's radius.
	maxSweptShare = 0.4
)

// HorizonMap takes the place of the terrain in a cascade's depth map. It is a grid over the ground, whose columns run
// away from the sun. Each texel has the highest y in light space of all back-facing ground sunward of it, which one
// sweep along each column finds (Timonen and Westerholm 2010). Whatever is lower than that is in shade.
type HorizonMap struct {
	// X and Sunward are the ground that it covers, and Y the values that it can hold.
	X, Sunward, Y Range
	// TexelM is a column's width and a row's length. Texels counts both, and is even.
	TexelM mgl64.Vec2
	Texels [2]int
	// FarRows is the number of rows before the first, which all ground sunward of the map shares.
	FarRows int
}

// canSweep reports whether all the ground that a view may see is near enough to be swept as one plane.
func canSweep(view *globe.View) bool {
	reachM := globe.HorizonM(view.Camera.Height) + globe.HorizonM(globe.HighestGroundM)
	return reachM < maxSweptShare*view.Eye.Vec2().Len()
}

// minRowM returns the shortest rows that cover a cascade.
func (s *CascadeSetup) minRowM(c *Cascade) float64 {
	return c.sunward.Length() / float64(s.Settings.MapSize-6)
}

// Horizon fits a cascade's horizon map to the patches that cast into it, of which there must be some.
func (s *CascadeSetup) Horizon(layer int, casters []terrain.Selected) HorizonMap {
	c := &s.Cascades[layer]
	cellM := math.Inf(1)
	castersX, castersSunward := emptyRange, emptyRange
	for _, selected := range casters {
		patch := selected.Patch
		if patch.CellM < cellM {
			cellM = patch.CellM
		}
		castersX = castersX.union(extentOf(patch, &s.Light.Origin, &s.Light.X))
		castersSunward = castersSunward.union(SunwardOf(patch, &s.Light))
	}
	// Nothing changes beyond the casters, so there a receiver reads the map's edge.
	x, sunward := castersX.clampedTo(c.Box.X), castersSunward.clampedTo(c.sunward)
	pixelM := max(s.view.DetailSlope, minDetailPx*s.view.PixelSlope) * c.nearM
	if slices.ContainsFunc(casters, hasWalls) {
		pixelM /= 2
	}

	var h HorizonMap
	// No row is longer than a cell, so it crosses each set of grid lines at most once.
	h.TexelM[1] = max(s.minRowM(c), min(cellM, max(rowPx*pixelM, rowCells*cellM)))
	h.Sunward, h.Texels[1] = coverEvenly(sunward, h.TexelM[1])
	size := s.Settings.MapSize
	maxColumns := min(size, size*size/2/h.Texels[1])
	h.TexelM[0] = max(x.Length()/float64(maxColumns-6), columnPx*pixelM, minColumnCells*cellM)
	h.X, h.Texels[0] = coverEvenly(x, h.TexelM[0])
	// Values are clamped to this range. That must not bend a horizon which is interpolated within the box.
	h.Y = c.Box.Y.padded(c.Box.Y.Length() + 8*h.TexelM[0])

	for _, selected := range casters {
		if _, rows := h.FarRowsOf(selected.Patch, &s.Light); int(rows) >= h.FarRows && rows > 0 {
			h.FarRows = (int(rows) + 2) &^ 1
		}
	}
	return h
}

// hasWalls reports whether a patch has steps such as a town's surface model has. No horizon is smooth over those.
func hasWalls(selected terrain.Selected) bool {
	const wallSlope, maxCellM = 3, 5
	patch := selected.Patch
	return patch.CellM < maxCellM && patch.Relief.EastRiseM+patch.Relief.NorthRiseM > 2*wallSlope*patch.CellM
}

// coverEvenly covers a range with an even number of texels, and one to spare at each end.
func coverEvenly(tight Range, texelM float64) (covered Range, texels int) {
	first := math.Floor(tight.Low/texelM) - 1
	texels = int(math.Ceil(tight.High/texelM)-first+2) &^ 1
	return Range{first * texelM, (first + float64(texels)) * texelM}, texels
}

// SunwardOf returns a patch's extent towards the sun, with the margin of its level mesh.
func SunwardOf(patch *terrain.Patch, light *Light) Range {
	return extentOf(patch, &light.Origin, &light.Sunward)
}

func extentOf(patch *terrain.Patch, origin, axis *mgl64.Vec3) Range {
	return span(&patch.Box, origin, axis).padded(2 * terrain.LevelMarginCells * patch.CellM)
}

// FarRowsOf returns the part of a patch that lies sunward of the map, and the number of rows that it takes, if any.
// Only the highest of such ground counts, so every patch may be drawn over the same rows, at a scale of its own.
func (h *HorizonMap) FarRowsOf(patch *terrain.Patch, light *Light) (part Range, rows float64) {
	part = SunwardOf(patch, light).intersection(Range{h.Sunward.High, math.Inf(1)})
	return part, min(part.Length()/patch.CellM, maxFarRows-1)
}
