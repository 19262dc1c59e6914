package technique

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/internal/render/pass"
)

const (
	// The maximum mipmaps of a height grid have this many levels, each padded to the side of the first.
	blockLevels = 3
	blocksSide  = 65
	// The shader's series for the map projection holds over this share of a parallel's radius.
	// Patches are wider only from orbit, where their shadows are under a pixel long.
	maxPatchShare = 0.25
)

type tracedPatch struct {
	caster
	halfM                mgl32.Vec3
	heights              uint32
	centreInGrid         mgl32.Vec3
	tanLat               float32
	cellsPerM, curvature mgl32.Vec2
}

// patchLists comes before the patches in their buffer.
type patchLists struct {
	firsts [12]uint32
}

// uploadForRays encodes no pass: it puts the casters where the lighting pass can trace them.
func uploadForRays(v *pass.View) {
	const gridBytes = (4*(terrain.GridSide*terrain.GridSide+blockLevels*blocksSide*blocksSide) + 15) &^ 15
	var pieces []pass.Piece
	for _, selected := range slices.Concat(v.Patches...) {
		grid := selected.Patch.Grid
		parts := func() [][]byte { return [][]byte{raw.Bytes(grid.HeightsM), raw.Bytes(maximumMipmaps(grid))} }
		pieces = append(pieces, pass.Piece{Key: grid, Bytes: gridBytes, Parts: parts})
	}
	heights, offsets := v.Pool("grids", pieces)

	var lists patchLists
	var patches []tracedPatch
	for i, list := range v.Patches {
		for _, selected := range list {
			patch := selected.Patch
			if offset, fits := offsets[patch.Grid]; fits && patch.WidthM < maxPatchShare*patch.BendRadiusM {
				patches = append(patches, newTracedPatch(v, patch, offset/4))
			}
		}
		lists.firsts[i+1] = uint32(len(patches))
	}
	patches = append(patches, tracedPatch{caster: sentinel})
	bindBVHs(v, &v.Inputs)
	v.Inputs.Set(2, gpu.ReadOnlyBuffer, heights)
	v.Inputs.Set(3, gpu.ReadOnlyBuffer, v.Upload(slices.Concat(raw.Of(&lists), raw.Bytes(patches)), gpu.Storage))
}

func newTracedPatch(v *pass.View, patch *terrain.Patch, heights int) tracedPatch {
	centre := globe.PlaceOf(patch.Box.Centre)
	// The box is a little larger than the patch, so that no ray slips between two.
	halfM := patch.Box.HalfM.Mul(1.002).Add(mgl64.Vec3{0.05, 0.05, 0.05})
	box := globe.Box{Centre: patch.Box.Centre, Axes: centre.Frame(), HalfM: halfM}
	sinLat, cosLat := math.Sincos(mgl64.DegToRad(centre.Lat))
	flatness := 1 - globe.Eccentricity2*sinLat*sinLat
	eastRadiusM := globe.EquatorRadiusM/math.Sqrt(flatness) + centre.Height
	northRadiusM := globe.EquatorRadiusM*(1-globe.Eccentricity2)/(flatness*math.Sqrt(flatness)) + centre.Height
	traced := tracedPatch{
		caster: casterAt(v, &globe.Pose{Origin: box.Centre, Axes: box.Axes, Scale: 1}, &box),
		halfM:  globe.Float32(halfM), heights: uint32(heights),
		centreInGrid: mgl32.Vec3{1, 1, float32(centre.Height)},
		curvature:    pass.Vec2(1/eastRadiusM, 1/northRadiusM),
	}
	// A polar cap is level, so any one cell stands for it.
	if patch.Address.Face == globe.Mercator {
		cellsPerRadian := math.Ldexp(globe.TileCells, patch.Grid.Address.Z) / (2 * math.Pi * cosLat)
		traced.centreInGrid = pass.Vec2(patch.Grid.Locate(centre.Lon, centre.Lat)).Vec3(float32(centre.Height))
		traced.tanLat = float32(sinLat / cosLat)
		traced.cellsPerM = pass.Vec2(cellsPerRadian/eastRadiusM, -cellsPerRadian/northRadiusM)
	}
	return traced
}

// maximumMipmaps returns the maximum height in each block of 4, 16 and 64 cells.
func maximumMipmaps(grid *terrain.HeightGrid) []float32 {
	highest := slices.Repeat([]float32{-math.MaxFloat32}, blockLevels*blocksSide*blocksSide)
	include := func(at int, heightM float32) {
		if heightM > highest[at] {
			highest[at] = heightM
		}
	}
	for at := range blocksSide * blocksSide {
		x, y := at%blocksSide, at/blocksSide
		for row := 4 * y; row < min(4*y+5, terrain.GridSide); row++ {
			for _, heightM := range grid.HeightsM[row*terrain.GridSide:][4*x : min(4*x+5, terrain.GridSide)] {
				include(at, heightM)
			}
		}
		for level := 1; level < blockLevels; level++ {
			include((level*blocksSide+y>>(2*level))*blocksSide+x>>(2*level), highest[at])
		}
	}
	return highest
}
