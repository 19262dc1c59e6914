package render

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
)

const (
	softRays = 32

	// As in wgsl/trace_ground.wgsl.
	blockLevels = 3
	blocksSide  = 65
	// The shader's series for the map projection holds over this share of a parallel's radius.
	// Patches are wider only from orbit, where their shadows are under a pixel long.
	widestPatchShare = 0.25
)

// tracedPatch is Patch in wgsl/trace_ground.wgsl.
type tracedPatch struct {
	caster
	halfM                mgl32.Vec3
	heights              uint32
	centreInGrid         mgl32.Vec3
	tanLat               float32
	cellsPerM, curvature mgl32.Vec2
}

// prepareRays has no pass of its own: it puts the casters where the lighting pass can trace them.
func (s *side) prepareRays() {
	const gridBytes = (4*(terrain.GridSide*terrain.GridSide+blockLevels*blocksSide*blocksSide) + 15) &^ 15
	lists := s.sun.Casters.Patches[:s.plan.Lists()]
	var pieces []piece
	for _, selected := range slices.Concat(lists...) {
		grid := selected.Patch.Grid
		pieces = append(pieces, piece{grid, gridBytes, func() [][]byte { return [][]byte{raw.Bytes(grid.HeightsM), raw.Bytes(highestInBlocks(grid))} }})
	}
	heights := s.grids.hold(&s.own, "grids", pieces)

	var firsts [12]uint32
	var patches []tracedPatch
	for i, list := range lists {
		for _, selected := range list {
			if offset, fits := s.grids.offsets[selected.Patch.Grid]; fits && selected.Patch.WidthM < widestPatchShare*selected.Patch.BendRadiusM {
				patches = append(patches, s.tracedPatch(selected.Patch, offset/4))
			}
		}
		firsts[i+1] = uint32(len(patches))
	}
	patches = append(patches, tracedPatch{caster: nothing})
	inputs, _ := s.solidInputs()
	s.inputs = append(append(s.inputs, inputs...),
		input{2, readBuffer, heights}, input{3, readBuffer, s.upload(slices.Concat(raw.Of(&firsts), raw.Bytes(patches)), gpu.BufferStorage)})
}

func (s *side) tracedPatch(patch *terrain.Patch, heights int) tracedPatch {
	// A little more than the patch, so that no ray slips between two.
	box, centre := patch.Box, globe.PlaceOf(patch.Box.Centre)
	box.HalfM = box.HalfM.Mul(1.002).Add(mgl64.Vec3{0.05, 0.05, 0.05})
	box.Axes = centre.Frame()
	sinLat, cosLat := math.Sincos(mgl64.DegToRad(centre.Lat))
	flatness := 1 - globe.Eccentricity2*sinLat*sinLat
	eastRadiusM := globe.EquatorRadiusM/math.Sqrt(flatness) + centre.Height
	northRadiusM := globe.EquatorRadiusM*(1-globe.Eccentricity2)/(flatness*math.Sqrt(flatness)) + centre.Height
	traced := tracedPatch{
		caster: s.casterAt(&globe.Pose{Origin: box.Centre, Axes: box.Axes, Scale: 1}, &box),
		halfM:  globe.Float32(box.HalfM), heights: uint32(heights),
		centreInGrid: mgl32.Vec3{1, 1, float32(centre.Height)},
		curvature:    mgl32.Vec2{float32(1 / eastRadiusM), float32(1 / northRadiusM)},
	}
	// A cap is level, so any one cell stands for it.
	if patch.Address.Face == globe.Mercator {
		column, row := patch.Grid.Locate(centre.Lon, centre.Lat)
		cellsPerRadian := math.Ldexp(globe.TileCells, patch.Grid.Address.Z) / (2 * math.Pi * cosLat)
		traced.centreInGrid[0], traced.centreInGrid[1], traced.tanLat = float32(column), float32(row), float32(sinLat/cosLat)
		traced.cellsPerM = mgl32.Vec2{float32(cellsPerRadian / eastRadiusM), float32(-cellsPerRadian / northRadiusM)}
	}
	return traced
}

// highestInBlocks returns the greatest height in each block of 4, 16 and 64 cells.
func highestInBlocks(grid *terrain.HeightGrid) []float32 {
	highest := slices.Repeat([]float32{-math.MaxFloat32}, blockLevels*blocksSide*blocksSide)
	raise := func(at int, heightM float32) {
		if heightM > highest[at] {
			highest[at] = heightM
		}
	}
	for at := range blocksSide * blocksSide {
		x, y := at%blocksSide, at/blocksSide
		for row := 4 * y; row < min(4*y+5, terrain.GridSide); row++ {
			for _, heightM := range grid.HeightsM[row*terrain.GridSide:][4*x : min(4*x+5, terrain.GridSide)] {
				raise(at, heightM)
			}
		}
		for level := 1; level < blockLevels; level++ {
			raise((level*blocksSide+y>>(2*level))*blocksSide+x>>(2*level), highest[at])
		}
	}
	return highest
}
