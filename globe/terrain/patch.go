package terrain

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/fastmath"
)

// Patch is a square of ground: a node of the terrain's quadtree. It shows a quarter
// of its grid, or less of a final one, so splitting it needs only one more tile.
type Patch struct {
	Address globe.Address
	Grid    *HeightGrid
	// Box holds the ground, and what deeper tiles are likely to add to it.
	Box    globe.Box
	Relief Relief
	// WidthM and CellM are the sides of the patch and of its grid's cells.
	WidthM, CellM float64

	// cells is the number of the grid's cells along the patch's side.
	cells float64
	// BendRadiusM is the tightest radius on which the patch's straight lines bend:
	// the Earth's own on the equator, that of a parallel elsewhere.
	BendRadiusM float64
	// narrowCellM is the side of a cell on the poleward edge.
	narrowCellM float64
	// cellErrorM is about the error of drawing a whole cell as two triangles.
	cellErrorM float64
	children   *[4]Patch
	lastSplit  uint64
	// occluder is made on first use, if the grid has one of its own.
	occluder *Patch
}

func newPatch(address globe.Address, grid *HeightGrid) Patch {
	p := Patch{Address: address, Grid: grid, Relief: grid.Relief(address), WidthM: address.WidthM()}
	p.cells = math.Ldexp(globe.TileCells, grid.Address.Z-address.Z)
	p.CellM = p.WidthM / p.cells
	p.narrowCellM = p.CellM
	p.BendRadiusM = globe.CapRadius * globe.EquatorRadiusM
	if address.Face == globe.Mercator {
		p.BendRadiusM = globe.EquatorRadiusM * p.WidthM / address.EquatorWidthM()
		north, south := address.Up(0, 0), address.Up(0, 1)
		p.narrowCellM = address.EquatorWidthM() / p.cells * min(north.Vec2().Len(), south.Vec2().Len())
	}
	// Only half the worst twist counts, since most cells have far less.
	p.cellErrorM = p.Relief.TwistM/2 + p.CellM*p.CellM/(4*p.BendRadiusM)
	if !grid.Final {
		// Averaging into cells has lowered the peaks and filled the gorges.
		p.Relief.LowM = max(p.Relief.LowM-2*p.CellM, min(p.Relief.LowM, -500))
		p.Relief.HighM = min(p.Relief.HighM+2*p.CellM, globe.HighestGroundM)
	}
	p.Box = p.bounds()
	return p
}

// Occluder returns the same square of the grid's Occluder.
func (p *Patch) Occluder() *Patch {
	if p.Grid.occluder == nil {
		return p
	}
	if p.occluder == nil {
		p.occluder = p
		if !p.Grid.castsAsDrawn(p.Address) {
			p.occluder = new(newPatch(p.Address, p.Grid.occluder))
		}
	}
	return p.occluder
}

func (p *Patch) bounds() globe.Box {
	const maxSteps = 8
	steps := 2
	if p.Address.Z < 4 {
		steps = maxSteps
	}
	points := make([]mgl64.Vec3, 0, 2*(maxSteps+1)*(maxSteps+1))
	for row := range steps + 1 {
		for column := range steps + 1 {
			up := p.Address.Up(float64(column)/float64(steps), float64(row)/float64(steps))
			points = append(points, globe.WorldFromUp(up, p.Relief.LowM), globe.WorldFromUp(up, p.Relief.HighM))
		}
	}
	box := globe.BoxAround(globe.PlaceOf(globe.WorldFromUp(p.Address.Up(0.5, 0.5), 0)).Frame(), points)
	stepM := p.WidthM / float64(steps)
	bulgeM := stepM * stepM / 4
	box.HalfM = box.HalfM.Add(mgl64.Vec3{bulgeM / p.BendRadiusM, bulgeM / p.BendRadiusM, bulgeM / globe.EquatorRadiusM})
	return box
}

// MayFaceAway reports whether any of the patch's ground may be back-facing to a direction.
// If none is, the patch cannot stop a ray that starts above it and goes that way.
func (p *Patch) MayFaceAway(direction *mgl64.Vec3) bool {
	relief := &p.Relief
	east, north, up := p.Box.Axes.Along(direction[0], direction[1], direction[2])
	riseM := relief.EastRiseM*fastmath.Positive(east) + relief.WestRiseM*fastmath.Positive(-east) +
		relief.NorthRiseM*fastmath.Positive(north) + relief.SouthRiseM*fastmath.Positive(-north)
	// The patch's own axes turn across it: up with the Earth, east and north with the parallel.
	riseM += (relief.EastRiseM + relief.WestRiseM + relief.NorthRiseM + relief.SouthRiseM) * p.WidthM / p.BendRadiusM
	return 1.01*riseM/p.narrowCellM > up-p.WidthM/globe.EquatorRadiusM
}

// Hit returns how far along a ray it first meets the patch's ground. It is for
// picking: a ridge thinner than half a cell may be missed.
func (p *Patch) Hit(ray globe.Ray) (distanceM float64, hit bool) {
	enterM, leaveM, crosses := p.Box.Crossing(ray)
	if !crosses {
		return 0, false
	}
	// The extra centimetre is for level ground, whose box has no height.
	enterM = max(0, enterM-0.01)
	leaveM += 0.01
	steps := int(mgl64.Clamp(2*(leaveM-enterM)/p.CellM, 4, 256))
	aboveM := enterM
	for step := 1; step <= steps; step++ {
		belowM := enterM + (leaveM-enterM)*float64(step)/float64(steps)
		if !p.isUnderground(ray.At(belowM)) {
			aboveM = belowM
			continue
		}
		for belowM-aboveM > 1e-5*belowM+1e-6 {
			if middleM := (aboveM + belowM) / 2; p.isUnderground(ray.At(middleM)) {
				belowM = middleM
			} else {
				aboveM = middleM
			}
		}
		return belowM, true
	}
	return 0, false
}

func (p *Patch) isUnderground(point mgl64.Vec3) bool {
	place := globe.PlaceOf(point)
	return place.Height <= p.Grid.HeightAt(place.Lon, place.Lat)
}

// BoxOver returns a volume that holds all between two heights over a tile of the map.
func BoxOver(tile globe.Address, lowM, highM float64) globe.Box {
	p := Patch{Address: tile, Relief: Relief{LowM: lowM, HighM: highM}, WidthM: tile.WidthM()}
	p.BendRadiusM = globe.EquatorRadiusM * p.WidthM / tile.EquatorWidthM()
	return p.bounds()
}
